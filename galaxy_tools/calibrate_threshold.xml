<tool id="crescout_calibrate_threshold" name="crescout calibrate-threshold" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>chooses a threshold and measures its precision</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #set $inputs = [('--model', [$model]), ('--positives', [$advanced.positives]), ('--regions', [$space.regions]), ('--exclude', $advanced.exclude)]
        @LINK_INPUTS@
        @LINK_TRACKS@
        calibrate-threshold @COMMON@
        @GENOME@
        @CHROMOSOMES@
        @GOAL@
        @RANDOMNESS@
        --report report.html @FIGURES@
        --curve curve.tsv --output model.zip
        @KEEP_MESSAGES@
    ]]></command>
    <expand macro="field_names"/>
    <inputs>
        <expand macro="model"/>
        <expand macro="genome"/>
        <expand macro="tracks"/>
        <expand macro="goal"/>
        <expand macro="search_space"/>
        <section name="advanced" title="Advanced">
            <param argument="--positives" type="data" format="@SEQUENCE_FORMATS@" optional="true" label="Known elements that did not train the model" help="Without them, the model's own are used, each scored by a fit that did not see it"/>
            <expand macro="exclude"/>
            <expand macro="against"/>
            <expand macro="randomness"/>
            <expand macro="figure_format"/>
        </section>
    </inputs>
    <outputs>
        <data name="calibrated" format="zip" from_work_dir="model.zip" label="${tool.name} on ${on_string}: calibrated model">
            <expand macro="genome_build"/>
        </data>
        <data name="curve" format="tabular" from_work_dir="curve.tsv" label="${tool.name} on ${on_string}: what each threshold gives"/>
        <expand macro="summary"/>
        <expand macro="report"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <param name="model" value="model.zip" ftype="zip"/>
            <conditional name="genome">
                <param name="source" value="all_fasta"/>
                <param name="build" value="fly"/>
            </conditional>
            <conditional name="goal">
                <param name="rule" value="precision"/>
                <param name="precision" value="0.5"/>
            </conditional>
            <param name="expected_elements" value="350"/>
            <output name="calibrated" ftype="zip">
                <metadata name="dbkey" value="dm3"/>
                <assert_contents>
                    <has_archive_member path="model.json">
                        <has_text text="precision 0.5"/>
                    </has_archive_member>
                </assert_contents>
            </output>
            <output name="curve" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="^threshold\tprecision_with_known\trecall"/>
                </assert_contents>
            </output>
            <output name="summary" ftype="txt">
                <assert_contents>
                    <has_text text="holds 350 elements"/>
                    <has_text text="The precision of the new calls alone is"/>
                </assert_contents>
            </output>
            <output_collection name="figures" type="list" count="3">
                <element name="threshold" ftype="png">
                    <assert_contents>
                        <has_image_width width="1440"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
        <test expect_failure="true">
            <param name="model" value="model.zip" ftype="zip"/>
            <conditional name="genome">
                <param name="source" value="all_fasta"/>
                <param name="build" value="fly"/>
            </conditional>
            <conditional name="goal">
                <param name="rule" value="precision"/>
                <param name="precision" value="1"/>
            </conditional>
            <assert_stderr>
                <has_text_matching expression="^(Fatal error.*\n)?no threshold gives a precision of 1; [^\n]{1,80} Lower 'Precision of all calls', [^\n]{1,100}'True elements in the genome'\n"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
Scans the genome, and works out how many calls each threshold makes and how many of them are right. Give
the **calibrated model** to **crescout scan-genome**.

By default the threshold is lowered until it finds 95% of your known elements, or until the new calls cover 1%
of the sequence. A model that was calibrated on another genome keeps its threshold, and one that is no better
than chance gets none.

How many new calls are true depends on how many elements are still unknown. If you can estimate all the true
elements in the genome, give that number.

**There are two precisions.** The one that you can ask for is that of *all* calls, including those on your known
elements. That of the *new* calls can be far lower, and is the one to plan experiments by. If the precision that you
ask for cannot be reached, the error names the best that can.

**what each threshold gives** has a row per **threshold**:

- **new_calls** and **known_calls**: the calls away from your known elements, and on them.
- **recall**: the share of known elements that are found.
- **precision_with_known**: the share of all calls that are right. With **_at_least** in its title, it is a lower bound.
- **precision_of_new**: the same of the new calls, if you gave your estimate.
- **share_called**: how much of the sequence is called.

@REPORT_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
