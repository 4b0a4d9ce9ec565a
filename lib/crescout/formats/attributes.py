"""The ninth column of GFF3 (`key=value;`, with %-escapes) and of GTF (`key "value";`)."""

from urllib.parse import unquote

import polars as pl

# A semicolon between quotes ends nothing, so a key is looked for only after whole fields.
_FIELDS = r'^(?:[^;"=]*(?:=(?:"[^"]*")?[^;]*|"[^"]*"[^;]*)?;)*? *'
_VALUE = r'("[^"]*"|[^;]*)'


def attribute(attributes: pl.Series, *keys: str) -> pl.Series:
    """Return each row's value for the first of `keys` that has one, or else null.

    The keys are regular expressions.
    """
    has_quotes = attributes.str.contains('"', literal=True).any()
    before = _FIELDS if has_quotes else "(?:^|;) *"  # the simpler pattern is faster
    values = (
        _bare(pl.col("text").str.extract(rf"{before}{key}(?: *= *| +){_VALUE}")) for key in keys
    )
    table = pl.LazyFrame({"text": attributes}).select(pl.coalesce(values))
    return _unescaped(table.collect(engine="streaming").to_series())


def listed_values(attributes: pl.Series, *keys: str) -> pl.DataFrame:
    """Return every `value` of `keys`, each with the `index` of its row.

    GFF3 lists values between commas, and GTF repeats the key.
    """
    field = rf'(?:^|;) *(?:{"|".join(keys)})(?:=[^;]*| +"[^"]*")'
    text = pl.col("value")
    table = (
        pl.LazyFrame({"value": attributes})
        .with_row_index()
        .with_columns(text.str.extract_all(field))
        .filter(text.list.len() > 0)
        .explode("value")
        .with_columns(text.str.replace(r'^[^="]*=?', ""))
        .with_columns(text.str.extract_all(r'"[^"]*"|[^,]+'))
        .filter(text.list.len() > 0)
        .explode("value")
        .with_columns(_bare(text))
        .drop_nulls()
        .collect(engine="streaming")
    )
    return table.with_columns(_unescaped(table["value"]))


def _bare(value: pl.Expr) -> pl.Expr:
    return value.str.strip_chars(' "').replace("", None)


def _unescaped(values: pl.Series) -> pl.Series:
    escaped = values.str.contains("%", literal=True).arg_true()
    if escaped.is_empty():
        return values
    return values.scatter(escaped, [unquote(value) for value in values.gather(escaped)])
