<tool id="crescout_train_model" name="crescout train-model" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>learns from known elements, or from measured values</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #set $inputs = [@TRAINING_INPUTS@, ('--table', $ready.table)]
        @LINK_INPUTS@
        @LINK_TRACKS@
        train-model @COMMON@
        @TRAINING@
        @COLUMNS@
        @VALUES@
        --report report.html @FIGURES@
        --output model.zip
        @KEEP_MESSAGES@
    ]]></command>
    <expand macro="field_names"/>
    <inputs>
        <expand macro="positives"/>
        <expand macro="values"/>
        <expand macro="optional_genome"/>
        <expand macro="annotation" help="Gives coding negatives, and the accuracy near to and far from promoters"/>
        <expand macro="method"/>
        <expand macro="training_table"/>
        <expand macro="negatives"/>
        <section name="advanced" title="Advanced">
            <expand macro="training_settings"/>
            <expand macro="figure_format"/>
        </section>
    </inputs>
    <outputs>
        <data name="model" format="zip" from_work_dir="model.zip" label="${tool.name} on ${on_string}: model">
            <expand macro="genome_build"/>
        </data>
        <expand macro="summary"/>
        <expand macro="report"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <param name="positives" value="promoters.bed" ftype="bed"/>
            <conditional name="genome">
                <param name="source" value="history"/>
                <param name="file" value="genome.fa.gz" ftype="fasta.gz" dbkey="dm3"/>
            </conditional>
            <param name="method" value="predictor"/>
            <section name="motifs">
                <param name="files" value="dre.jaspar" ftype="txt"/>
                <param name="typed" value="iupac:GTGT, random:2:6"/>
                <conditional name="cutoff">
                    <param name="rule" value="score"/>
                </conditional>
            </section>
            <section name="tuning">
                <param name="pairing" value="no-overlap,between-ends"/>
            </section>
            <section name="background">
                <param name="kinds" value="genomic,shuffle"/>
            </section>
            <section name="advanced">
                <param name="window" value="400"/>
            </section>
            <output name="model" ftype="zip">
                <metadata name="dbkey" value="dm3"/>
                <assert_contents>
                    <has_archive_member path="model.json">
                        <has_text text="pair-scorer"/>
                        <has_text text="GTGT"/>
                        <has_text text="between-ends"/>
                    </has_archive_member>
                </assert_contents>
            </output>
            <output name="summary" ftype="txt">
                <assert_contents>
                    <has_text text="on 263 positives (promoters), 263 negatives (genomic) and 263 negatives (shuffle), with a window of 400 bases."/>
                </assert_contents>
            </output>
            <output_collection name="figures" type="list" count="2">
                <element name="accuracy" ftype="png">
                    <assert_contents>
                        <has_image_width width="1440"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
        <test expect_num_outputs="4">
            <param name="positives" value="activity.tsv" ftype="tabular"/>
            <param name="values_column" value="activity"/>
            <conditional name="genome">
                <param name="source" value="none"/>
            </conditional>
            <output name="summary" ftype="txt">
                <assert_contents>
                    <has_text_matching expression="Pearson correlation of 0\.[789]"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
Learns what sets your known elements apart from the rest of the genome. Give the **model** to
**crescout calibrate-threshold** and then **scan-genome**, or to **score-sequences** or **score-variants**.
You can download it, and share it: it holds none of your sequences.

Keep the default method unless you want to repeat a published analysis. The summary says how well the
model does on elements that it did not see.

**Measured values.** If each sequence has a number, such as its activity in an MPRA or in STARR-seq, name that
column. The model then predicts the number, in its own unit, and needs no negatives. Counts need no preparation.
Give such a model straight to **score-sequences**, **score-variants** or **scan-genome**; it takes no calibration.

@REPORT_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
