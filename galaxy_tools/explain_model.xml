<tool id="crescout_explain_model" name="crescout explain-model" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>shows what a model learned, and why a region scores</description>
    <macros>
        <import>macros.xml</import>
        <xml name="explained_build">
            <actions>
                <conditional name="explain.kind">
                    <when value="regions">
                        <expand macro="build_from" source="explain.genome"/>
                    </when>
                </conditional>
            </actions>
        </xml>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #set $inputs = [('--model', [$model]), ('--compare', [$compare])]
        #set $tracks = []
        #if $explain.kind == 'regions'
            #silent $inputs.append(('--sequences', [$explain.regions]))
            #set $genome, $tracks = $explain.genome, $explain.tracks
        #elif $explain.kind == 'sequences'
            #silent $inputs.append(('--sequences', [$explain.sequences]))
        #end if
        @LINK_INPUTS@
        @LINK_TRACKS@
        explain-model @COMMON@
        #if $explain.kind == 'regions'
            @GENOME@
        #end if
        @KNOWN_MOTIFS@
        #if $importance
            --importance importance.tsv --control-runs $advanced.control_runs --seed $advanced.seed
        #end if
        #if $explain.kind != 'nothing'
            --occurrences occurrences.bed --bigwig contributions.bw
        #end if
        --report report.html @FIGURES@
        --weights weights.tsv --meme motifs.meme --output summary.tsv
        @KEEP_MESSAGES@
    ]]></command>
    <expand macro="field_names"/>
    <inputs>
        <expand macro="model"/>
        <conditional name="explain">
            <param name="kind" type="select" label="Also explain">
                <option value="nothing">Nothing but the model</option>
                <option value="regions">Regions of a genome, such as predictions</option>
                <option value="sequences">Sequences</option>
            </param>
            <when value="nothing"/>
            <when value="regions">
                <param name="regions" argument="--sequences" type="data" format="@REGION_FORMATS@" label="Regions to explain"/>
                <expand macro="genome"/>
                <expand macro="tracks"/>
            </when>
            <when value="sequences">
                <param argument="--sequences" type="data" format="fasta,fasta.gz,tabular,csv,xlsx" label="Sequences to explain" help="FASTA, or a table with a column titled 'sequence'"/>
            </when>
        </conditional>
        <param argument="--importance" type="boolean" label="Rank the tracks or features" help="Only for a model that was trained with signal tracks, with a table of features, or with your own features and learner (up to 600 features). It fails on a default model of sequence alone. With a hundred features it takes minutes"/>
        <param argument="--compare" type="data" format="@MODEL_FORMATS@" optional="true" label="Another model" help="Of the same method and motifs, to correlate their weights"/>
        <expand macro="known_motifs"/>
        <section name="advanced" title="Advanced">
            <param argument="--control-runs" type="integer" min="0" value="5" label="Runs of Boruta with added noise" help="They count its false discoveries"/>
            <expand macro="seed"/>
            <expand macro="figure_format"/>
        </section>
    </inputs>
    <outputs>
        <data name="summary" format="tabular" from_work_dir="summary.tsv" label="${tool.name} on ${on_string}: facts about the model"/>
        <data name="weights" format="tabular" from_work_dir="weights.tsv" label="${tool.name} on ${on_string}: weights of the features"/>
        <data name="motifs" format="txt" from_work_dir="motifs.meme" label="${tool.name} on ${on_string}: motifs (MEME)"/>
        <data name="ranking" format="tabular" from_work_dir="importance.tsv" label="${tool.name} on ${on_string}: importance of the features">
            <filter>importance</filter>
        </data>
        <data name="occurrences" format="bed" from_work_dir="occurrences.bed" label="${tool.name} on ${on_string}: binding sites">
            <filter>explain['kind'] != 'nothing'</filter>
            <expand macro="explained_build"/>
        </data>
        <data name="contributions" format="bigwig" from_work_dir="contributions.bw" label="${tool.name} on ${on_string}: what each base adds">
            <filter>explain['kind'] != 'nothing'</filter>
            <expand macro="explained_build"/>
        </data>
        <expand macro="summary" output="verdict"/>
        <expand macro="report"/>
    </outputs>
    <tests>
        <test expect_num_outputs="8">
            <param name="model" value="model.zip" ftype="zip"/>
            <conditional name="explain">
                <param name="kind" value="regions"/>
                <param name="regions" value="promoters.bed" ftype="bed"/>
                <conditional name="genome">
                    <param name="source" value="all_fasta"/>
                    <param name="build" value="fly"/>
                </conditional>
            </conditional>
            <output name="summary" ftype="tabular">
                <assert_contents>
                    <has_line line="method&#9;kmer-motif"/>
                </assert_contents>
            </output>
            <output name="occurrences" ftype="bed">
                <metadata name="dbkey" value="dm3"/>
                <assert_contents>
                    <has_n_columns n="7"/>
                </assert_contents>
            </output>
            <output name="contributions" ftype="bigwig">
                <assert_contents>
                    <has_size min="100000"/>
                </assert_contents>
            </output>
            <output_collection name="figures" type="list">
                <element name="region-1" ftype="png">
                    <assert_contents>
                        <has_image_width width="704"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
        <test expect_failure="true">
            <param name="model" value="model.zip" ftype="npz"/>
            <param name="importance" value="true"/>
            <assert_stderr>
                <has_text_matching expression="^(Fatal error.*\n)?the model keeps no features to rank; leave out 'Rank the tracks or features', or run train-model with 'Signal track' or 'Tables of features'"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
Says which motifs a model learned, which factors probably bind them, and which of them work in pairs.

- **facts about the model** has a **property** and its **value** in each row: how it was made, and what it needs.
- **weights of the features** gives the **value** of each **feature**, or of its pair with a **partner**. **group** is
  the part of the model, and **measure** says what kind of number it is.
- **motifs (MEME)** can be given to the other crescout tools, or to the MEME suite.
- **importance of the features**, if you ask for it, tests each **feature** against shuffled copies (Boruta). Trust those
  whose **decision** is *confirmed*; a higher **z_score** matters more. **roc_auc_lost** is the accuracy lost without
  it, and **in_smallest_set** marks the few that suffice.

Give it your predictions too, to see why they were made. The report then draws the first few. Open these in a genome
browser:

- **binding sites** has a row for each site that matters. After the six columns of BED, **contribution** is what the site adds to the score.
- **what each base adds**: a base with a high value raises the score, and is the one to mutate.

@REPORT_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
