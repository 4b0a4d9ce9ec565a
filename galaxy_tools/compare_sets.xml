<tool id="crescout_compare_sets" name="crescout compare-sets" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>finds what tells several sets of peaks apart</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #set $inputs = [('--annotation', [$annotation]), ('--exclude', $advanced.exclude), ('--groups', [$advanced.groups])]
        @LINK_INPUTS@
        #for $dataset in $sets
            #set $set_name = re.sub(r'[^A-Za-z0-9_.+-]|^[.-]', '_', re.sub(r'([.](bed|narrowPeak|broadPeak|fa|fasta|gff3?|tsv|csv|txt))?([.]gz)?$', '', str($dataset.element_identifier)) or '_')[:80]
            #set $folder = 'inputs/%d' % len($linked)
            mkdir -p '$folder' && ln -s '$dataset' '$folder/$set_name' &&
            #silent $linked.append("--set '%s=%s/%s'" % ($set_name, $folder, $set_name))
        #end for
        compare-sets @COMMON@
        @GENOME@
        @KNOWN_MOTIFS@
        #if str($advanced.window)
            --window $advanced.window
        #end if
        $advanced.stranded --seed $advanced.seed
        @FIGURES@ --output results
        @KEEP_MESSAGES@
    ]]></command>
    <expand macro="field_names"/>
    <inputs>
        <param name="sets" argument="--set" type="data_collection" collection_type="list" format="@SEQUENCE_FORMATS@" label="Sets to compare" help="A collection of 2 to 50 datasets of peaks, other regions or sequences. Each set takes its dataset's name. To make one, tick the datasets in your history and build a list from them"/>
        <expand macro="optional_genome" help="Needed for regions"/>
        <expand macro="annotation" help="To check whether distance to their starts alone tells the sets apart. Needs the genome"/>
        <expand macro="known_motifs"/>
        <section name="advanced" title="Advanced">
            <expand macro="exclude"/>
            <expand macro="groups"/>
            <param argument="--window" type="integer" min="10" optional="true" label="Bases scored at a time" help="Leave empty for the sets' usual length; for regions, at least 500"/>
            <param argument="--stranded" type="boolean" truevalue="--stranded" falsevalue="" label="Tell the strands apart" help="As for RNA, or for promoters that are aligned on their start"/>
            <expand macro="seed"/>
            <expand macro="figure_format"/>
        </section>
    </inputs>
    <outputs>
        <collection name="models" type="list" label="${tool.name} on ${on_string}: model of each set">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.zip" directory="results/models" format="zip"/>
        </collection>
        <data name="accuracy" format="tabular" from_work_dir="results/accuracy.tsv" label="${tool.name} on ${on_string}: accuracy"/>
        <data name="confusion" format="tabular" from_work_dir="results/confusion.tsv" label="${tool.name} on ${on_string}: confusion matrix"/>
        <data name="scores" format="tabular" from_work_dir="results/scores.tsv" label="${tool.name} on ${on_string}: scores of each member"/>
        <data name="motifs" format="tabular" from_work_dir="results/motifs.tsv" label="${tool.name} on ${on_string}: motifs by set"/>
        <expand macro="summary"/>
        <expand macro="report" path="results/report.html"/>
    </outputs>
    <tests>
        <test expect_num_outputs="8">
            <param name="sets">
                <collection type="list">
                    <element name="promoters.bed" value="promoters.bed" ftype="bed"/>
                    <element name="far from 'genes'" value="far.bed" ftype="bed"/>
                </collection>
            </param>
            <conditional name="genome">
                <param name="source" value="history"/>
                <param name="file" value="genome.fa.gz" ftype="fasta.gz"/>
            </conditional>
            <param name="annotation" value="genes.bed" ftype="bed"/>
            <section name="naming">
                <param name="taxon" value="insects"/>
            </section>
            <output_collection name="models" type="list" count="2">
                <element name="promoters" ftype="zip">
                    <assert_contents>
                        <has_archive_member path="model.json">
                            <has_text text="kmer-motif-net-scorer"/>
                        </has_archive_member>
                    </assert_contents>
                </element>
            </output_collection>
            <output name="accuracy" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="far_from__genes_\t\d+\t0\t0\.[89]"/>
                </assert_contents>
            </output>
            <output name="summary" ftype="txt">
                <assert_contents>
                    <has_text text="Distance to a start site alone tells"/>
                </assert_contents>
            </output>
            <output_collection name="figures" type="list" count="2"/>
        </test>
    </tests>
    <help><![CDATA[
Give it the peaks of several cell types or conditions. It says whether their sequence tells them apart, which
of them are confused, and which motifs differ. A peak that overlaps one of another set is *shared*: it gets
scores, but no model is trained or judged on it.

- **accuracy** has a row per **set**, with its number of **members** and of **shared** ones. **roc_auc** is how often its model scores one of its unseen members above a
  member of another set: 0.5 by chance, and 1 at best. **assigned** is the share of its members for which its
  model scores highest. **_low** and **_high** give 95% intervals, and **beats_chance** says if the set is told
  apart. The last columns give the ROC AUC of GC content, length, repeats or distance to a gene's
  start alone.
- **confusion matrix** counts each set's members (rows) by the set that they were assigned to (columns).
- **scores of each member** come from models that did not see it. Over 0, it looks more like that set than
  like the others. Each row has the member's place and **name**, its **set**, whether it is **shared**, the
  **fold** in which it was tested, the set that it was **assigned_to**, and a **score** for each set.
- **motifs by set** gives the **share** of a set's members that have each motif, and the **share_of_others**,
  with their **log2_ratio** and its **p_value**. **consensus** spells the **motif**. **best_match** is the known motif
  that it is most like, with its **family** and their **similarity**.
- **model of each set** can go to **crescout score-sequences**, **score-variants** or **explain-model**. Their
  scores are comparable, so a variant can be scored for each cell type.

@REPORT_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
