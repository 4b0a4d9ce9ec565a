<macros>
    <!-- Each group of inputs is followed by the token that passes it to the command. -->

    <!-- Galaxy detects narrowPeak as interval or bed, and some tools label it encodepeak. -->
    <token name="@REGION_FORMATS@">bed,interval,encodepeak,bedgraph,bigbed,gff,gff3,gtf,tabular,csv,xlsx</token>
    <token name="@SEQUENCE_FORMATS@">@REGION_FORMATS@,fasta,fasta.gz</token>
    <token name="@GENOME_FORMATS@">fasta,fasta.gz,twobit,genbank,genbank.gz</token>
    <token name="@ANNOTATION_FORMATS@">gtf,gff3,gff,bed,genbank,genbank.gz</token>
    <token name="@GENE_FORMATS@">txt,tabular,csv,xlsx</token>
    <token name="@MOTIF_FORMATS@">txt,tabular,csv,xml,memexml</token>

    <!-- Galaxy detects an uploaded model as npz, because it holds arrays. -->
    <token name="@MODEL_FORMATS@">zip,npz</token>

    <!-- In place of max: a float with both min and max gets a slider, which rounds what is typed. -->
    <xml name="at_most" tokens="limit">
        <validator type="expression" message="Give a number up to @LIMIT@, not a percentage">value is None or value == '' or float(value) &lt;= @LIMIT@</validator>
    </xml>

    <xml name="model">
        <param argument="--model" type="data" format="@MODEL_FORMATS@" label="Model" help="From crescout train-model, calibrate-threshold or predict-cres"/>
    </xml>
    <xml name="positives" token_optional="false">
        <param argument="--positives" type="data" format="@SEQUENCE_FORMATS@" optional="@OPTIONAL@" label="Known elements" help="Peaks or other regions of the genome, or their sequences: FASTA, or a table with a column titled 'sequence'. A narrowPeak file is centred on its summits"/>
    </xml>
    <xml name="regions">
        <param argument="--regions" type="data" format="@REGION_FORMATS@" label="Regions" help="Predictions, or any other regions"/>
    </xml>
    <xml name="annotation" tokens="help" token_optional="true">
        <param argument="--annotation" type="data" format="@ANNOTATION_FORMATS@" optional="@OPTIONAL@" label="Genes" help="An annotation: GTF, GFF3, GenBank, or BED with strands. @HELP@"/>
    </xml>
    <xml name="region_sets" tokens="argument,label,help">
        <param argument="@ARGUMENT@" type="data" format="@REGION_FORMATS@" multiple="true" optional="true" label="@LABEL@" help="@HELP@"/>
    </xml>
    <xml name="exclude">
        <expand macro="region_sets" argument="--exclude" label="Regions to leave out" help="Such as a blacklist. They are kept out of everything"/>
    </xml>

    <xml name="genome_sources" token_name="genome" token_label="Genome" token_help="">
        <conditional name="@NAME@">
            <param name="source" type="select" label="@LABEL@" help="@HELP@">
                <yield name="first"/>
                <option value="history">From your history</option>
                <option value="all_fasta">Built in (FASTA)</option>
                <option value="twobit">Built in (2bit)</option>
                <yield name="last"/>
            </param>
            <when value="history">
                <param name="file" type="data" format="@GENOME_FORMATS@" label="Genome sequence" help="The whole genome, as FASTA, 2bit or GenBank. Galaxy suggests your newest such dataset, so check that it is the genome"/>
            </when>
            <when value="all_fasta">
                <expand macro="built_in_genome" table="all_fasta"/>
            </when>
            <when value="twobit">
                <expand macro="built_in_genome" table="twobit"/>
            </when>
            <yield/>
        </conditional>
    </xml>
    <xml name="built_in_genome" tokens="table">
        <param name="build" type="select" label="Genome build">
            <options from_data_table="@TABLE@">
                <validator type="no_options" message="This server has none; use a genome from your history"/>
            </options>
        </param>
    </xml>
    <xml name="genome">
        <expand macro="genome_sources">
            <token name="first"/>
            <token name="last"/>
        </expand>
    </xml>
    <xml name="optional_genome" token_help="Needed for regions, and to draw negatives">
        <expand macro="genome_sources" help="@HELP@">
            <token name="first"/>
            <token name="last">
                <option value="none">None: all inputs are sequences</option>
            </token>
            <when value="none"/>
        </expand>
    </xml>
    <token name="@GENOME@"><![CDATA[
        #if $genome.source == 'history'
            --genome '$genome.file'
        #elif $genome.source != 'none'
            --genome '$genome.build.fields.path'
        #end if
    ]]></token>

    <xml name="tracks" token_name="tracks" token_title="Signal track" token_help="Only for a model that was trained with tracks. Give each under the same name as then; it may be of another tissue">
        <repeat name="@NAME@" title="@TITLE@" help="@HELP@">
            <param name="name" type="text" optional="false" label="Name" help="Such as H3K27ac">
                <validator type="regex" message="Use letters, digits and _ . -">^[A-Za-z0-9][A-Za-z0-9_.-]*$</validator>
            </param>
            <param name="file" type="data" format="bigwig,bam,wig,@REGION_FORMATS@" label="Signal, reads or peaks"/>
        </repeat>
    </xml>
    <!-- Follows @LINK_INPUTS@, and links the repeat $signals for $option; a BAM with its index. -->
    <token name="@LINK_SIGNALS@"><![CDATA[
        #for $signal in $signals
            #set $folder = 'inputs/%d' % len($linked)
            #set $link = '%s/%s' % ($folder, $signal.name)
            mkdir -p '$folder' && ln -s '$signal.file' '$link' &&
            #if $signal.file.is_of_type('bam')
                ln -s '$signal.file.metadata.bam_index' '${link}.bai' &&
            #end if
            #silent $linked.append("%s '%s=%s'" % ($option, $signal.name, $link))
        #end for
    ]]></token>
    <token name="@LINK_TRACKS@"><![CDATA[
        #set $signals, $option = $tracks, '--track'
        @LINK_SIGNALS@
    ]]></token>
    <xml name="strand_from">
        <param argument="--strand-from" type="data" format="bigwig,wig,@REGION_FORMATS@" optional="true" label="A promoter mark, to choose strands" help="Such as H3K4me3. A region without a strand starts at its stronger end"/>
    </xml>
    <token name="@STRAND_FROM@"><![CDATA[
        #if $advanced.strand_from
            --strand-from '$advanced.strand_from'
        #end if
    ]]></token>
    <xml name="table">
        <param argument="--table" type="data" format="tabular,csv,bed,interval,xlsx" multiple="true" optional="true" label="Tables of features" help="A header, and a row for each region (chrom, start, end) or named sequence, with numbers"/>
    </xml>

    <xml name="known_motifs">
        <section name="naming" title="Naming the motifs">
            <param argument="--taxon" type="select" optional="true" label="Use only JASPAR's motifs of" help="Leave empty to prefer the group that fits best">
                <option value="vertebrates">Vertebrates</option>
                <option value="insects">Insects</option>
                <option value="plants">Plants</option>
                <option value="fungi">Fungi</option>
                <option value="nematodes">Nematodes</option>
                <option value="urochordates">Urochordates</option>
            </param>
            <param argument="--database" type="data" format="@MOTIF_FORMATS@" optional="true" label="Known motifs to use in place of JASPAR"/>
        </section>
    </xml>
    <token name="@KNOWN_MOTIFS@"><![CDATA[
        #if $naming.database
            --database '$naming.database'
        #elif $naming.taxon
            --taxon '$naming.taxon'
        #end if
    ]]></token>

    <xml name="seed">
        <param argument="--seed" type="integer" min="0" value="1" label="Random seed" help="The same seed gives the same result"/>
    </xml>
    <xml name="randomness">
        <param argument="--markov-order" type="integer" min="0" max="10" value="4" label="Order of random Markov sequence"/>
        <expand macro="seed"/>
    </xml>
    <token name="@RANDOMNESS@">--markov-order $advanced.markov_order --seed $advanced.seed</token>

    <xml name="same_species">
        <param argument="--assume-same-species" type="boolean" truevalue="--assume-same-species" falsevalue="" label="Assume the same species" help="Draws negatives even if the known elements are not in the genome. If they are of another species, the model learns the species"/>
        <param argument="--outside-repeats" type="boolean" truevalue="--outside-repeats" falsevalue="" label="Draw no negatives from repeats" help="Needs a genome that has them in lower case"/>
    </xml>
    <xml name="negative_kinds">
        <option value="genomic">Real windows of the genome</option>
        <option value="genomic-gc">Real windows with the elements' GC content</option>
        <option value="markov">Random, with the elements' composition</option>
        <option value="markov-genome">Random, with the genome's composition</option>
        <option value="shuffle">The elements, shuffled</option>
        <option value="coding">Coding sequence (needs genes with CDS)</option>
    </xml>
    <xml name="negatives">
        <section name="background" title="Negatives">
            <param argument="--negatives" type="data" format="@SEQUENCE_FORMATS@" multiple="true" optional="true" label="Your own negatives" help="One class per dataset. With none, they are drawn from the genome, which suits most uses"/>
            <param name="kinds" argument="--background" type="select" multiple="true" optional="true" label="Negatives to make" help="Leave empty for the method's own choice">
                <expand macro="negative_kinds"/>
                <option value="published">Those of the method's paper</option>
            </param>
            <expand macro="same_species"/>
            <expand macro="groups"/>
        </section>
    </xml>
    <xml name="groups">
        <param argument="--groups" type="data" format="tabular,csv,txt,xlsx" optional="true" label="Groups of related sequences" help="Rows of a sequence's name and its group, such as a family of orthologues. Copies and close relatives are found without it"/>
    </xml>
    <token name="@EXAMPLES@">('--positives', [$positives]), ('--negatives', $background.negatives), ('--groups', [$background.groups]), ('--annotation', [$annotation]), ('--exclude', $advanced.exclude)</token>
    <token name="@NEGATIVES@"><![CDATA[
        #for $kind in $background.kinds or []
            --background '$kind'
        #end for
        $background.assume_same_species $background.outside_repeats
    ]]></token>

    <xml name="step" token_whose="method">
        <param argument="--step" type="integer" min="1" optional="true" label="Bases between windows" help="Leave empty for the @WHOSE@'s own"/>
    </xml>
    <token name="@STEP@"><![CDATA[
        #if str($advanced.step)
            --step $advanced.step
        #end if
    ]]></token>

    <xml name="goal">
        <conditional name="goal">
            <param name="rule" type="select" label="Choose the threshold for">
                <option value="balance">A short list: new calls cover about 1% of the sequence</option>
                <option value="precision">A precision of all calls, including those on your known elements</option>
                <option value="false_positives">A number of false calls</option>
                <option value="top">A number of calls</option>
            </param>
            <when value="balance"/>
            <when value="precision">
                <param argument="--precision" type="float" min="0.001" value="0.3" label="Precision of all calls" help="The share that should be true, from 0 to 1. Calls on your known elements count as true, so the precision of the NEW calls can be far lower. The summary gives both, if you fill in 'True elements in the genome'">
                    <expand macro="at_most" limit="1"/>
                </param>
            </when>
            <when value="false_positives">
                <param argument="--false-positives" type="float" min="0" value="10" label="Number of false calls"/>
            </when>
            <when value="top">
                <expand macro="top"/>
            </when>
        </conditional>
        <param argument="--expected-elements" type="float" min="1" optional="true" label="True elements in the genome" help="Your estimate of all of them, known or not. With it, each new call gets a precision"/>
    </xml>
    <xml name="top">
        <param argument="--top" type="integer" min="1" value="500" label="Number of calls"/>
    </xml>
    <xml name="against">
        <param argument="--against" type="select" label="Measure the precision against">
            <option value="genome" selected="true">The real genome</option>
            <option value="markov">Random sequence, as in the papers; this flatters</option>
        </param>
        <param argument="--repeats" type="integer" min="1" value="10" label="Random genomes to average over"/>
    </xml>
    <token name="@GOAL@"><![CDATA[
        #if $goal.rule == 'precision'
            --precision $goal.precision
        #elif $goal.rule == 'false_positives'
            --false-positives $goal.false_positives
        #elif $goal.rule == 'top'
            --top $goal.top
        #end if
        #if str($expected_elements)
            --expected-elements $expected_elements
        #end if
        --against '$advanced.against' --repeats $advanced.repeats
    ]]></token>

    <xml name="search_space">
        <section name="space" title="Where to search">
            <param argument="--chromosomes" type="text" optional="true" label="Only these chromosomes" help="Separated by spaces or commas">
                <sanitizer invalid_char="">
                    <valid initial="string.ascii_letters,string.digits">
                        <add value=" "/>
                        <add value=","/>
                        <add value="_"/>
                        <add value="."/>
                        <add value="-"/>
                        <add value=":"/>
                        <add value="|"/>
                        <add value="#"/>
                    </valid>
                </sanitizer>
                <validator type="regex" message="Use letters, digits and _ . - : | #">^[A-Za-z0-9 ,_.:|#-]*$</validator>
            </param>
            <param argument="--regions" type="data" format="@REGION_FORMATS@" optional="true" label="Only inside these regions"/>
            <yield/>
        </section>
    </xml>
    <token name="@CHROMOSOMES@"><![CDATA[
        #if $space.chromosomes
            --chromosomes='$space.chromosomes'
        #end if
    ]]></token>

    <xml name="soft_masked">
        <param argument="--soft-masked" type="boolean" truevalue="--soft-masked" falsevalue="" label="Count lower case as repeat" help="In the column repeat_share"/>
    </xml>
    <xml name="masking">
        <expand macro="soft_masked"/>
        <param argument="--max-masked" type="float" min="0" optional="true" label="Most of a call that may be repeat" help="A share from 0 to 1, of lower case or of simple repeats">
            <expand macro="at_most" limit="1"/>
        </param>
    </xml>
    <token name="@MASKING@"><![CDATA[
        $advanced.soft_masked
        #if str($advanced.max_masked)
            --max-masked $advanced.max_masked
        #end if
    ]]></token>

    <xml name="overlap_conditions">
        <expand macro="region_sets" argument="--require" label="Must overlap each of" help="Such as H3K27me3 domains"/>
        <param name="any_of" argument="--any" type="data" format="@REGION_FORMATS@" multiple="true" optional="true" label="Must overlap at least one of" help="Such as the peaks of several proteins"/>
        <param argument="--extend" type="integer" min="0" value="0" label="Extend the regions of the other datasets by" help="Bases at each end, so that a region nearby counts as overlapping"/>
    </xml>
</macros>
