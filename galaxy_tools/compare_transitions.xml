<tool id="crescout_compare_transitions" name="crescout compare-transitions" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>finds what sets two groups of long sequences apart</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #set $inputs = [('--positives', [$positives]), ('--negatives', [$negatives]), ('--motif', [$motif]), ('--conserved', [$pieces.conserved]), ('--fold-table', [$advanced.fold_table]), ('--groups', [$advanced.groups]), ('--other-positives', [$second.other_positives]), ('--other-negatives', [$second.other_negatives]), ('--other-genome', [$second.other_genome])]
        @LINK_INPUTS@
        #set $tracks = $pieces.tracks
        @LINK_TRACKS@
        compare-transitions @COMMON@
        @GENOME@
        @STRAND_FROM@
        --fragment $pieces.fragment --step $pieces.step
        --order $advanced.order --select $advanced.select --permutations $advanced.permutations
        --folds $advanced.folds --trees $advanced.trees --seed $advanced.seed
        @FIGURES@ --output out
        @KEEP_MESSAGES@
    ]]></command>
    <expand macro="field_names"/>
    <inputs>
        <param argument="--positives" type="data" format="@SEQUENCE_FORMATS@" label="One group" help="Such as lncRNAs that bind PRC2: sequences, or regions with strands"/>
        <param argument="--negatives" type="data" format="@SEQUENCE_FORMATS@" label="The other group" help="Such as lncRNAs that do not. The results call the first group the positives, and this one the negatives"/>
        <expand macro="optional_genome" help="Needed for regions"/>
        <param argument="--motif" type="data" format="@MOTIF_FORMATS@" optional="true" label="A motif to compare the paths with" help="The first of the file"/>
        <section name="pieces" title="Fragments">
            <param argument="--fragment" type="integer" min="10" value="500" label="Their length"/>
            <param argument="--step" type="integer" min="1" value="50" label="Bases between them"/>
            <expand macro="tracks" help="Tests whether the favoured fragments have more of it"/>
            <param argument="--conserved" type="data" format="@REGION_FORMATS@" optional="true" label="Conserved elements"/>
        </section>
        <section name="second" title="A second data set, such as another species's">
            <param argument="--other-positives" type="data" format="@SEQUENCE_FORMATS@" optional="true" label="Its first group"/>
            <param argument="--other-negatives" type="data" format="@SEQUENCE_FORMATS@" optional="true" label="Its other group"/>
            <param argument="--other-genome" type="data" format="@GENOME_FORMATS@" optional="true" label="Its genome" help="For regions, if it is another"/>
        </section>
        <section name="advanced" title="Advanced">
            <expand macro="strand_from"/>
            <expand macro="order"/>
            <param argument="--select" type="float" min="0" value="0.05" label="Select transitions with a p-value under">
                <expand macro="at_most" limit="0.5"/>
            </param>
            <param argument="--permutations" type="integer" min="1" value="1000" label="Shuffles of the groups"/>
            <param argument="--folds" type="integer" min="2" value="10" label="Folds"/>
            <param argument="--fold-table" type="data" format="tabular,csv,txt,xlsx" optional="true" label="Your own folds" help="Rows of name and fold"/>
            <expand macro="groups"/>
            <param argument="--trees" type="integer" min="1" value="500" label="BART: trees"/>
            <expand macro="seed"/>
            <expand macro="figure_format"/>
        </section>
    </inputs>
    <outputs>
        <data name="transitions" format="tabular" from_work_dir="out/transitions.tsv" label="${tool.name} on ${on_string}: transitions"/>
        <data name="accuracy" format="tabular" from_work_dir="out/accuracy.tsv" label="${tool.name} on ${on_string}: accuracy"/>
        <data name="fragments" format="bed" from_work_dir="out/fragments.bed" label="${tool.name} on ${on_string}: fragments">
            <expand macro="genome_build"/>
        </data>
        <data name="consistency" format="bedgraph" from_work_dir="out/consistency.bedGraph" label="${tool.name} on ${on_string}: consistency track">
            <expand macro="genome_build"/>
        </data>
        <collection name="tables" type="list" label="${tool.name} on ${on_string}: paths and tests">
            <discover_datasets pattern="(?P&lt;designation&gt;paths|levels|fragment-tests|agreement)\.tsv" format="tabular" directory="out"/>
        </collection>
        <expand macro="summary"/>
        <expand macro="report" path="out/report.html"/>
    </outputs>
    <tests>
        <test expect_num_outputs="8">
            <param name="positives" value="promoters.bed" ftype="bed"/>
            <param name="negatives" value="far.bed" ftype="bed"/>
            <conditional name="genome">
                <param name="source" value="all_fasta"/>
                <param name="build" value="fly"/>
            </conditional>
            <param name="motif" value="motifs.tsv" ftype="tabular"/>
            <section name="pieces">
                <param name="fragment" value="100"/>
                <repeat name="tracks">
                    <param name="name" value="mark"/>
                    <param name="file" value="simulated.bw" ftype="bigwig"/>
                </repeat>
            </section>
            <section name="advanced">
                <param name="strand_from" value="simulated.bw" ftype="bigwig"/>
                <param name="folds" value="3"/>
                <param name="trees" value="20"/>
            </section>
            <output name="transitions" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="\nC>G\t1\tfavoured"/>
                </assert_contents>
            </output>
            <output name="fragments" ftype="bed">
                <metadata name="dbkey" value="dm3"/>
                <assert_contents>
                    <has_n_lines n="526"/>
                </assert_contents>
            </output>
            <output_collection name="tables" type="list" count="4">
                <element name="fragment-tests">
                    <assert_contents>
                        <has_text text="mark"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
    </tests>
    <help><![CDATA[
Compares two groups of long DNA or RNA sequences, such as lncRNAs, by how often each base follows each short
word: their **transitions**. Sequences are read on one strand, as you give them.

- **transitions**: each **transition**, the length of its context (**order**), and its frequency in the first group
  (**positive_mean**) and the other (**negative_mean**). **t**, **p_value**, **fdr** and **roc_auc** measure the
  difference. **kind** says if the first group favours it, and **in_path** if it is part of a path.
- **accuracy**: how well each **model** tells unseen sequences apart (**roc_auc**: 0.5 by chance, and 1 at best), also
  in the **shorter_half** and the **longer_half** of them. The row marked *leaky* selects with the test set, and
  shows only how much that flatters.
- **fragments**: the most and the least favoured stretch of each sequence of the first group, as BED with the
  score in its seventh column. The **consistency track** has that score all along them.
- **paths and tests** has four tables:

  - *paths*: each chain of transitions (**path**), the **word** that it spells, its **length**, and its **likeness**
    to your motif.
  - *levels*: the **count** of selected transitions of each kind and order, and the count **expected** of shuffled groups.
  - *fragment-tests*: for each **test**, the value of the **fragments** and of **others**, with a p-value and a
    **false_positive_rate**.
  - *agreement*: of the transitions that a **group** has **favoured**, how many are **also_favoured** in the second data
    set, and their accuracy there, singly (**mean_roc_auc**) and together (**model_roc_auc**).

To score new sequences, train the method *Transitions with BART* in **crescout train-model**.

@REPORT_HELP@
    ]]></help>
    <citations>
        <citation type="doi">10.1038/srep41669</citation>
    </citations>
</tool>
