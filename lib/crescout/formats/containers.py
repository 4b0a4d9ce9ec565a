"""Tables that are not text: Excel workbooks and bigBed."""

import logging
import tempfile

import polars as pl
import pyBigWig
from fastexcel import FastExcelError

from crescout.base.errors import FilePath, InputError, quoted
from crescout.formats.inputs import decode_text

log = logging.getLogger(__name__)

_BIGBED_MAGIC = bytes.fromhex("ebf28987")
_ZIP_MAGIC = b"PK\3\4"
_OLD_EXCEL_MAGIC = bytes.fromhex("d0cf11e0")


def text_of(path: FilePath, content: bytes) -> str:
    """Return a table's text, whether it is stored as text, a workbook or bigBed."""
    if content.startswith(_BIGBED_MAGIC):
        return _bigbed_text(path, content)
    if content.startswith((_ZIP_MAGIC, _OLD_EXCEL_MAGIC)):
        return _workbook_text(path, content)
    return decode_text(path, content)


def _workbook_text(path: FilePath, content: bytes) -> str:
    try:
        sheets = pl.read_excel(
            content,
            sheet_id=0,
            has_header=False,
            infer_schema_length=0,
            drop_empty_rows=False,  # so that a line is a row of the sheet
            raise_if_empty=False,
        )
    except FastExcelError as error:
        raise InputError(path, "is an archive, or a damaged workbook; give text or xlsx") from error
    if not (filled := [name for name, sheet in sheets.items() if not sheet.is_empty()]):
        return ""
    if len(filled) > 1:
        log.warning(
            "%s: reading only the first of %d sheets, %s", path, len(filled), quoted(filled[0])
        )
    cells = sheets[filled[0]].select(pl.all().cast(pl.String).str.replace_all(r"\s", " "))
    return cells.write_csv(separator="\t", include_header=False, quote_style="never")


def _bigbed_text(path: FilePath, content: bytes) -> str:
    with tempfile.NamedTemporaryFile() as copy:  # the library needs a file, and this may be a pipe
        copy.write(content)
        copy.flush()
        try:
            with pyBigWig.open(copy.name) as bigbed:
                return "".join(
                    f"{chrom}\t{start}\t{end}\t{rest}\n"
                    for chrom, length in bigbed.chroms().items()
                    for start, end, rest in bigbed.entries(chrom, 0, length) or ()
                )
        except (RuntimeError, SystemError, UnicodeError) as error:
            raise InputError(
                path, "is a truncated or damaged bigBed; get the file again"
            ) from error
