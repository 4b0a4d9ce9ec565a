"""Terms that some genes, or the genes near some regions, have more often than by chance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse, stats

from crescout.base.arrays import Bools, Floats, Ints
from crescout.base.errors import CrescoutError, quoted, require_choice
from crescout.formats.annotation import Annotation
from crescout.formats.associations import Association
from crescout.formats.ontology import Term
from crescout.formats.regions import Regions
from crescout.genes.names import NOTHING, NameIndex
from crescout.genes.settings import ENRICHMENT_TESTS
from crescout.genes.territories import gene_territories

#: A gene counts for no more regions than this quantile of what its territory would get by chance.
_MOST_PER_GENE = 0.999


@dataclass(frozen=True)
class Enriched:
    """A term of some of the listed genes. Totals count genes with any term of its namespace."""

    term: Term
    genes: list[str]
    listed: int
    background_genes: int
    background: int
    #: How many times more genes, or regions, have it than by chance.
    enrichment: float
    p_value: float
    #: Benjamini and Hochberg's, over every term that the background has.
    fdr: float
    #: In a test of regions: those that count for the term, and how many would by chance.
    regions: int | None = None
    expected_regions: float | None = None


class _GeneTerms:
    """The genes that have a term, numbered, and the terms of each."""

    def __init__(self, associations: Sequence[Association], ontology: Sequence[Term]) -> None:
        with_terms = [own for own in associations if own.terms]
        keys = dict.fromkeys(own.names[0] for own in with_terms)
        numbers = {key: number for number, key in enumerate(keys)}
        genes = [(own, numbers.get(own.names[0], NOTHING)) for own in associations]
        self.index = NameIndex(
            ((name, gene) for own, gene in genes for name in own.names),
            ((name, gene) for own, gene in genes for name in own.synonyms),
        )
        self.terms, self.has_term = _terms_of_genes(with_terms, numbers, ontology)
        _, self.namespace = np.unique([term.namespace for term in self.terms], return_inverse=True)
        #: By gene and namespace.
        self.has_any = self.has_term @ np.eye(self.namespace.max() + 1)[self.namespace] > 0

    def __len__(self) -> int:
        return len(self.has_any)

    def among(self, genes: Sequence[int]) -> Bools:
        """Return which of all the genes are these."""
        return np.isin(np.arange(len(self)), genes)

    def counts(self, is_member: Bools) -> tuple[Ints, Ints]:
        """Return per term the members that have it, and those with any term of its namespace."""
        in_namespace = self.has_any[is_member].sum(axis=0)[self.namespace]
        return is_member.astype(np.int64) @ self.has_term, in_namespace

    def results(
        self,
        listed: Mapping[int, str],
        is_background: Bools,
        p_values: Floats,
        regions: tuple[Floats, Floats] | None = None,
    ) -> list[Enriched]:
        """Return the terms of the listed genes, the most significant first."""
        is_listed = self.among(list(listed))
        hits, n_listed = self.counts(is_listed)
        in_background, n_background = self.counts(is_background)
        fdrs = np.ones(len(self.terms))
        fdrs[in_background > 0] = stats.false_discovery_control(p_values[in_background > 0])
        members, names = self.has_term[is_listed].tocsc(), [listed[gene] for gene in sorted(listed)]
        by_chance = n_listed * in_background / np.maximum(n_background, 1)
        observed, expected = regions or (hits, by_chance)
        found = []
        for term in np.flatnonzero(hits).tolist():
            genes = members.indices[members.indptr[term] : members.indptr[term + 1]]
            found.append(
                Enriched(
                    term=self.terms[term],
                    genes=sorted(names[gene] for gene in genes),
                    listed=int(n_listed[term]),
                    background_genes=int(in_background[term]),
                    background=int(n_background[term]),
                    enrichment=float(observed[term] / expected[term]),
                    p_value=float(p_values[term]),
                    fdr=float(fdrs[term]),
                    regions=int(observed[term]) if regions else None,
                    expected_regions=float(expected[term]) if regions else None,
                )
            )
        return sorted(found, key=lambda own: (own.p_value, own.term.id))


def enrich_terms(
    genes: Sequence[str],
    associations: Sequence[Association],
    ontology: Sequence[Term] = (),
    background: Sequence[str] | None = None,
    test: str = ENRICHMENT_TESTS[0],
    *,
    operons: Mapping[str, str] | None = None,
) -> list[Enriched]:
    """Return the terms of the genes, the most significant first. A gene has its terms' ancestors.

    The background is by default every gene that has a term. The listed genes are always in it.
    `operons` gives the operon of listed genes. Each operon then counts once for a term.
    """
    require_choice("--test", test, ENRICHMENT_TESTS)
    known = _GeneTerms(associations, ontology)
    listed = _found(known.index, genes, "genes", associations)
    is_listed, is_background = known.among(list(listed)), np.ones(len(known), np.bool_)
    if background is not None:
        others = _found(known.index, background, "background genes", associations)
        is_background = is_listed | known.among(list(others))
    if (is_listed == is_background).all():
        raise CrescoutError("the background has no gene beside the listed ones; give a larger one")

    hits, n_listed = known.counts(is_listed)
    in_background, n_background = known.counts(is_background)
    held, p_values = np.flatnonzero(hits), np.ones(len(hits))
    # The genes of an operon are drawn together, so there are fewer draws than genes.
    genes_per_draw = _genes_per_operon(known, listed, operons or {})[held]
    table = np.array([hits, n_background, in_background, n_listed])[:, held] / genes_per_draw
    hits, totals = np.floor(table[0] + 1e-9), np.ceil(table[1:] - 1e-9)
    p_values[held] = stats.hypergeom.sf(hits - 1 - (test == "ease"), *totals)
    return known.results(listed, is_background, p_values)


def _genes_per_operon(
    known: _GeneTerms, listed: Mapping[int, str], operons: Mapping[str, str]
) -> Floats:
    """Return per term its listed genes over the operons that they are in."""
    names = [operons.get(name, f"gene {gene}") for gene, name in listed.items()]
    operon = np.unique(names, return_inverse=True)[1]
    shape = len(names), len(known)
    holds = sparse.csr_array((np.ones(len(names)), (operon, list(listed))), shape)
    counts = holds @ known.has_term
    return counts.sum(axis=0) / np.maximum((counts > 0).sum(axis=0), 1)


def enrich_regions(
    regions: Regions,
    annotation: Annotation,
    associations: Sequence[Association],
    ontology: Sequence[Term] = (),
) -> list[Enriched]:
    """Return the terms whose genes have more regions than their territory would get by chance.

    As in GREAT, the count is binomial. Real regions also cluster, so a gene counts for only so
    many, and the variance is widened to what the genes show.
    """
    if not len(regions):
        return []
    known, territories = _GeneTerms(associations, ontology), gene_territories(regions, annotation)
    bases, counts, listed = np.zeros(len(known)), np.zeros(len(known)), {}
    for row in np.flatnonzero(territories.bases).tolist():
        name = annotation.names[row]
        gene = known.index.find(annotation.ids[row])
        gene = known.index.find(name) if gene is None else gene
        if gene is not None:
            bases[gene] += territories.bases[row]
            counts[gene] += territories.regions[row]
            if territories.regions[row]:
                listed[gene] = name
    if not listed:
        raise CrescoutError(
            f"no region lies near a gene with a term: the annotation has names like "
            f"{quoted(annotation.names[0])}, and the associations like "
            f"{quoted(associations[0].names[-1])}; use one kind of name"
        )
    most = stats.poisson.ppf(_MOST_PER_GENE, counts.sum() * bases / bases.sum())
    counts = np.minimum(counts, np.maximum(most, 1))

    observed, expected, p_values = counts @ known.has_term, *np.ones((2, len(known.terms)))
    for namespace, has_any in enumerate(known.has_any.T):
        terms = np.flatnonzero((known.namespace == namespace) & (observed > 0))
        if not len(terms):
            continue
        is_counted = has_any & (bases > 0)
        total, shares = counts[is_counted].sum(), bases * is_counted / bases[is_counted].sum()
        share = np.minimum((shares @ known.has_term)[terms], 1)
        expected[terms] = total * share
        # Genes differ in how they draw regions. This is the variance of that, relative to the mean.
        means = total * shares[is_counted]
        excess = ((counts[is_counted] - means) ** 2 - counts[is_counted]).sum() / (means**2).sum()
        widening = 1 + max(excess, 0) * total * (shares**2 @ known.has_term)[terms] / share
        hits, trials = observed[terms] / widening, total / widening
        p_values[terms] = stats.beta.cdf(share, hits, trials - hits + 1)  # the binomial's tail
    return known.results(listed, bases > 0, p_values, (observed, expected))


def _found(
    index: NameIndex, names: Sequence[str], what: str, associations: Sequence[Association]
) -> dict[int, str]:
    names = [names] if isinstance(names, str) else names
    if all(index.find(name) is None for name in names):
        raise CrescoutError(
            f"none of the {what} has a term: they have names like {quoted(''.join(names[:1]))}, "
            f"and the associations like {quoted(associations[0].names[-1])}; use one kind of name"
        )
    return index.find_all(names, what, "have no term, or name several genes")


def _terms_of_genes(
    associations: Sequence[Association], numbers: dict[str, int], ontology: Sequence[Term]
) -> tuple[list[Term], sparse.csr_array]:
    """Return the terms, and by gene and term whether it has the term or a descendant of it."""
    given = list(dict.fromkeys(term for own in associations for term in own.terms))
    terms = [own for own in ontology if not own.is_obsolete] or [Term(own, own) for own in given]
    by_id = {key: n for n, term in enumerate(terms) for key in (*term.other_ids, term.id)}
    by_id |= {
        own.id: by_id[own.replaced_by]
        for own in ontology
        if own.replaced_by in by_id and own.is_obsolete
    }
    index = NameIndex(
        by_id.items(),
        ((term.name, n) for n, term in enumerate(terms)),
        ((name, n) for n, term in enumerate(terms) for name in term.synonyms),
    )
    if not index.find_all(given, "terms", "are obsolete, or not in the ontology"):
        raise CrescoutError("the ontology has none of the genes' terms; give the one that they use")
    term_of = {text: index.find(text) for text in given}

    def matrix(pairs: list[tuple[int, int | None]], n_rows: int) -> sparse.csr_array:
        rows, columns = (
            np.array([own for own in pairs if own[1] is not None], np.int64).reshape(-1, 2).T
        )
        return sparse.csr_array(
            (np.ones(len(rows), np.bool_), (rows, columns)), (n_rows, len(terms))
        )

    pairs = [(numbers[own.names[0]], term_of[term]) for own in associations for term in own.terms]
    has_term = matrix(pairs, len(numbers))
    pairs = [
        (n, by_id.get(key)) for n, term in enumerate(terms) for key in (term.id, *term.parents)
    ]
    reaches = matrix(pairs, len(terms))
    while (farther := reaches @ reaches).nnz > reaches.nnz:
        reaches = farther
    return terms, has_term @ reaches
