"""Terms that a list of genes has more often than a background does."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse, stats

from crescout.analyses.gene_names import NameIndex
from crescout.analyses.requests import ENRICHMENT_TESTS
from crescout.base.arrays import Bools
from crescout.base.errors import CrescoutError, quoted, require_choice
from crescout.formats.ontology import Association, Term


@dataclass(frozen=True)
class Enriched:
    """A term of some of the listed genes. Totals count genes with any term of its namespace."""

    term: Term
    genes: list[str]
    listed: int
    background_genes: int
    background: int
    p_value: float
    #: Benjamini and Hochberg's, over every term that the background has.
    fdr: float

    @property
    def enrichment(self) -> float:
        return len(self.genes) / self.listed * self.background / self.background_genes


def enrich_terms(
    genes: Sequence[str],
    associations: Sequence[Association],
    ontology: Sequence[Term] = (),
    background: Sequence[str] | None = None,
    test: str = ENRICHMENT_TESTS[0],
) -> list[Enriched]:
    """Return the terms of the genes, the most significant first. A gene has its terms' ancestors.

    The background is by default every gene that has a term. The listed genes are always in it.
    """
    require_choice("--test", test, ENRICHMENT_TESTS)
    numbers = {key: n for n, key in enumerate(dict.fromkeys(own.names[0] for own in associations))}
    index = NameIndex(
        ((name, numbers[own.names[0]]) for own in associations for name in own.names),
        ((name, numbers[own.names[0]]) for own in associations for name in own.synonyms),
    )
    listed = _found(index, genes, "genes", associations)
    is_listed = np.isin(np.arange(len(numbers)), list(listed))
    is_background = np.ones(len(numbers), np.bool_)
    if background is not None:
        others = _found(index, background, "background genes", associations)
        is_background = is_listed | np.isin(np.arange(len(numbers)), list(others))
    if (is_listed == is_background).all():
        raise CrescoutError("the background has no gene beside the listed ones; give a larger one")

    terms, has_term = _terms_of_genes(associations, numbers, ontology)
    _, namespace = np.unique([term.namespace for term in terms], return_inverse=True)
    has_any = has_term @ np.eye(namespace.max() + 1)[namespace] > 0

    def counts(is_member: Bools) -> tuple[np.ndarray, np.ndarray]:
        return is_member.astype(np.int64) @ has_term, has_any[is_member].sum(axis=0)[namespace]

    (hits, n_listed), (in_background, n_background) = counts(is_listed), counts(is_background)
    p_values, fdrs = np.ones((2, len(terms)))
    held, tested = np.flatnonzero(hits), np.flatnonzero(in_background)
    fewer = hits[held] - 1 - (test == "ease")
    p_values[held] = stats.hypergeom.sf(
        fewer, n_background[held], in_background[held], n_listed[held]
    )
    fdrs[tested] = stats.false_discovery_control(p_values[tested])
    members, names = has_term[is_listed].tocsc(), [listed[gene] for gene in sorted(listed)]
    found = [
        Enriched(
            terms[t],
            sorted(names[g] for g in members.indices[members.indptr[t] : members.indptr[t + 1]]),
            int(n_listed[t]), int(in_background[t]), int(n_background[t]), p_values[t], fdrs[t],
        )
        for t in held.tolist()
    ]  # fmt: skip
    return sorted(found, key=lambda own: (own.p_value, own.term.id))


def _found(
    index: NameIndex, names: Sequence[str], what: str, associations: Sequence[Association]
) -> dict[int, str]:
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
