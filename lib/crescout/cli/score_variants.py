"""`score-variants`."""

from argparse import ArgumentParser
from typing import TYPE_CHECKING

from crescout.base.errors import UsageError
from crescout.cli import options
from crescout.cli.command import Command

if TYPE_CHECKING:
    from crescout.cli.job import Job


def add_options(parser: ArgumentParser) -> None:
    options.add_model(parser)
    options.add_genome(parser, required=False, excludes=False)
    options.add_tracks(parser)
    group = parser.add_mutually_exclusive_group(required=True)
    options.add_input(
        group,
        "--variants",
        "VCF, GWAS statistics, PLINK's .bim, or a table of chromosome, position, REF and ALT",
    )
    options.add_input(group, "--sequences", f"change every base of these: {options.SEQUENCES}")
    parser.add_argument(
        "--skip-mismatches",
        action="store_true",
        help="leave a variant unscored, and go on, if its REF differs from the genome",
    )
    options.add_seed(parser, markov=False)
    options.add_output(parser, "the table of effects")
    options.add_known_motifs(parser)
    options.add_report(parser)


def run(job: Job) -> None:
    from crescout.cli.inputs.known_motifs import known_motifs_from_args
    from crescout.cli.inputs.model import (
        genome_for_model,
        model_from_args,
        optional_genome_for_model,
    )
    from crescout.cli.outputs.report import stage_report
    from crescout.examples.loading import load_examples
    from crescout.formats.tables import write_table
    from crescout.formats.variants import read_variants
    from crescout.prediction.sites import variant_verdict
    from crescout.prediction.sites.changed import changed_sites
    from crescout.prediction.sites.named import name_motifs
    from crescout.prediction.tables import mutagenesis_table, variants_table
    from crescout.prediction.variant_places import oriented
    from crescout.prediction.variants import mutate_every_base, score_variants

    args = job.args
    if args.variants is not None and args.genome is None:
        raise UsageError("--variants needs --genome")
    if args.variants is None:
        job.refuse_unused("--variants", "--skip-mismatches")
    output = job.outputs.stage(args.output)
    report = stage_report(job, args.report)
    model = model_from_args(job)
    motifs = name_motifs(model, known_motifs_from_args(args))
    scanner = model.scanner(job.workers)
    if args.variants is None:
        genome = optional_genome_for_model(job, model)
        examples = load_examples(args.sequences, genome)
        is_stranded = scanner.scorer.is_stranded
        sequences = examples.oriented() if is_stranded else examples.sequences
        every = mutate_every_base(scanner, sequences)
        sites = changed_sites(motifs, sequences, every.changes, every.effects.differences)
        chromosomes = genome.names if genome else []
        table = mutagenesis_table(
            examples, every, sites, chromosomes=chromosomes, is_stranded=is_stranded
        )
        verdict = variant_verdict.mutagenesis_sentences(table)
        if report:
            from crescout.prediction.sites.variant_page import mutagenesis_page

            report.write(mutagenesis_page(model, motifs, sequences, every, table, job.workers))
    else:
        variants = read_variants(args.variants)
        genome = genome_for_model(job, model)
        variants = oriented(variants, genome)
        effects = score_variants(
            scanner, genome, variants, skip_mismatches=args.skip_mismatches, seed=args.seed
        )
        differences = effects.differences[effects.is_scored]
        sites = changed_sites(motifs, genome, effects.changes, differences)
        table = variants_table(variants, effects, sites)
        verdict = variant_verdict.variant_sentences(effects, table)
        if report:
            from crescout.prediction.sites.variant_page import variants_page

            report.write(variants_page(model, motifs, genome, effects, table, job.workers))
    write_table(output, table)
    job.say(verdict + variant_verdict.trust_sentences(model))


COMMAND = Command(
    name="score-variants",
    summary="Score the effect of variants, or of every change to some sequences.",
    example="--model model.zip --genome genome.fa --variants variants.vcf -o effects.tsv",
    add_options=add_options,
    run=run,
)
