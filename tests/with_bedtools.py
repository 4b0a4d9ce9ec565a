"""What the interval commands should give, by bedtools. Column 4 must name each region."""

from pathlib import Path

from helpers import read_table, write_rows


def sorted_copy(bedtools, path):
    rows = [row[:6] for row in bedtools("sort", "-i", path)]
    return write_rows(Path(f"{Path(path).name}.sorted"), rows)


def bedtools_filter(bedtools, regions, required, alternatives, excluded, extend):
    def hits(other):
        return {
            row[3] for row in bedtools("window", "-u", "-w", extend, "-a", regions, "-b", other)
        }

    names = set().union(*map(hits, alternatives)).intersection(*map(hits, required))
    names = names.difference(*map(hits, excluded))
    return [row for row in Path(regions).read_text().splitlines() if names & set(row.split("\t"))]


def bedtools_closest(bedtools, regions, genes):
    a, b = sorted_copy(bedtools, regions), sorted_copy(bedtools, genes)
    rows = bedtools("closest", "-D", "b", "-a", a, "-b", b)
    return {(row[3], row[9], "." if row[9] == "." else row[-1]) for row in rows}


def target_pairs(path):
    return {(row["name"], row["gene"], row["distance"]) for row in read_table(path)}
