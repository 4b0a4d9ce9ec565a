"""A user's own cross-validation folds."""

from dataclasses import dataclass

from crescout.base.errors import FilePath, InputError, quoted
from crescout.formats.inputs import read_lines
from crescout.formats.rows import data_rows, named_columns, whole_number

NAME_TITLES = r"(seq(uence)?.?)?(name|id)|seq(uence)?"


@dataclass(frozen=True)
class FoldTable:
    """Fold labels, by a sequence's name and class. The class is "" where the table gives none."""

    path: FilePath
    labels: dict[tuple[str, str], str]

    def label_of(self, name: str, class_name: str) -> str | None:
        """Return a sequence's fold, if the table has it."""
        return self.labels.get((name, class_name)) or self.labels.get((name, ""))


def read_fold_table(path: FilePath) -> FoldTable:
    """Read rows of name and fold. A `class` column tells apart equal names in different files."""
    rows = list(data_rows(read_lines(path)))
    labels: dict[tuple[str, str], str] = {}
    columns = NAME_TITLES, "fold", "class"
    for line, (name, fold, class_name) in named_columns(rows, columns, required=2):
        if not name or not fold:
            raise InputError(path, "expected a sequence's name and its fold", line)
        label = fold if (number := whole_number(fold)) is None else str(number)
        if labels.setdefault((name, class_name), label) != label:
            problem = f"{quoted(name)} is in two folds; keep one, or add a 'class' column"
            raise InputError(path, problem, line)
    if not labels:
        raise InputError(path, "holds no folds; give rows of name and fold")
    return FoldTable(path, labels)
