<tool id="crescout_evaluate_crossval" name="crescout evaluate-crossval" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>measures and compares methods</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #set $inputs = [@TRAINING_INPUTS@, ('--table', $ready.table), ('--screen', $screen.files)]
        #if $splits.scheme == 'test'
            #silent $inputs.extend([('--test-positives', [$splits.test_positives]), ('--test-negatives', $splits.test_negatives)])
        #end if
        @LINK_INPUTS@
        @LINK_TRACKS@
        evaluate-crossval @COMMON@
        @TRAINING@
        @COLUMNS@
        @VALUES@
        #if $splits.scheme == 'table'
            --fold-table '$splits.fold_table'
        #elif $splits.scheme != 'test'
            --scheme '$splits.scheme'
        #end if
        #if str($splits.scheme) in ('kfold', 'reversed')
            --folds $splits.folds
        #elif $splits.scheme == 'holdout'
            #if str($splits.train_size)
                --train-size $splits.train_size
            #end if
            #if str($splits.test_size)
                --test-size $splits.test_size
            #end if
        #end if
        #if str($splits.scheme) in ('kfold', 'holdout') and str($splits.repeats)
            --repeats $splits.repeats
        #end if
        #if str($ratio)
            --ratio $ratio
        #end if
        #set $sources, $option = $screen, '--screen'
        @MOTIF_SOURCES@
        #if $screen.names
            --screen-names='$screen.names'
        #end if
        --controls $screen.controls
        #for $size in str($learning_curve or '').replace(',', ' ').split()
            --learning-curve='$size'
        #end for
        --report report.html @FIGURES@
        --scores scores.tsv --output accuracy.tsv
        @KEEP_MESSAGES@
    ]]></command>
    <expand macro="field_names"/>
    <inputs>
        <expand macro="positives"/>
        <expand macro="values"/>
        <expand macro="optional_genome"/>
        <expand macro="annotation" help="Gives coding negatives, and the accuracy near to and far from promoters"/>
        <expand macro="method" multiple="true" label="Methods to compare"/>
        <conditional name="splits">
            <param name="scheme" type="select" label="How to split the elements">
                <option value="kfold">Folds</option>
                <option value="holdout">Repeated hold-out, as in the papers</option>
                <option value="chromosome">By chromosome</option>
                <option value="reversed">Reversed folds: one trains, and the others are tested</option>
                <option value="table">Your own folds</option>
                <option value="test">Do not split them: test on another set</option>
            </param>
            <when value="kfold">
                <param argument="--folds" type="integer" min="2" value="5" label="Folds"/>
                <param argument="--repeats" type="integer" min="1" optional="true" label="Rounds of splitting" help="Leave empty for 1"/>
            </when>
            <when value="holdout">
                <param argument="--repeats" type="integer" min="1" optional="true" label="Rounds of splitting" help="Leave empty for 50"/>
                <param argument="--train-size" type="integer" min="2" optional="true" label="Elements that train" help="Leave empty for up to 110"/>
                <param argument="--test-size" type="integer" min="1" optional="true" label="Elements that are tested" help="Leave empty for up to 50"/>
            </when>
            <when value="chromosome"/>
            <when value="reversed">
                <param argument="--folds" type="integer" min="2" value="10" label="Folds"/>
            </when>
            <when value="test">
                <param argument="--test-positives" type="data" format="@SEQUENCE_FORMATS@" label="Elements to test on" help="Those that overlap the training set are left out"/>
                <param argument="--test-negatives" type="data" format="@SEQUENCE_FORMATS@" multiple="true" optional="true" label="Negatives to test on" help="With none, a part of the others"/>
            </when>
            <when value="table">
                <param argument="--fold-table" type="data" format="tabular,csv,txt,xlsx" label="Table of name and fold"/>
            </when>
        </conditional>
        <param argument="--ratio" type="float" min="0.1" optional="true" label="Negatives per element at which precision is stated" help="Leave empty for 100 in a hold-out; else as in your own negatives, or 10"/>
        <expand macro="words" argument="--learning-curve" label="Also train on this many elements" help="Such as: 12 25 50 100. Shows whether more would help">
            <validator type="regex" message="Give whole numbers">^[0-9 ,]*$</validator>
        </expand>
        <expand macro="motif_sources" name="screen" title="Motifs to try, by adding each in turn" names="--screen-names">
            <param argument="--controls" type="integer" min="0" value="19" label="Random motifs to try beside them, per length"/>
        </expand>
        <expand macro="training_table"/>
        <expand macro="negatives"/>
        <section name="advanced" title="Advanced">
            <expand macro="training_settings"/>
            <expand macro="figure_format"/>
        </section>
    </inputs>
    <outputs>
        <data name="accuracy" format="tabular" from_work_dir="accuracy.tsv" label="${tool.name} on ${on_string}: accuracy"/>
        <data name="scores" format="tabular" from_work_dir="scores.tsv" label="${tool.name} on ${on_string}: score of each sequence"/>
        <expand macro="summary"/>
        <expand macro="report"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <param name="positives" value="promoters.bed" ftype="bed"/>
            <conditional name="genome">
                <param name="source" value="all_fasta"/>
                <param name="build" value="fly"/>
            </conditional>
            <param name="method" value="predictor,custom"/>
            <section name="motifs">
                <param name="built_in" value="M2003"/>
            </section>
            <section name="custom">
                <param name="features" value="nOcc, spectrum:2"/>
                <param name="learner" value="log-odds"/>
            </section>
            <conditional name="splits">
                <param name="scheme" value="holdout"/>
                <param name="repeats" value="3"/>
                <param name="test_size" value="20"/>
            </conditional>
            <param name="ratio" value="5"/>
            <param name="learning_curve" value="10 50"/>
            <section name="screen">
                <param name="typed" value="iupac:TATCGATA"/>
                <param name="controls" value="2"/>
            </section>
            <output name="accuracy" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="predictor\tlog-odds\(nOcc spectrum:2\)\tgenomic\t"/>
                    <has_text text="TATCGATA"/>
                    <has_n_columns n="16"/>
                </assert_contents>
            </output>
            <output name="summary" ftype="txt">
                <assert_contents>
                    <has_text_matching expression="^predictor scores a positive higher"/>
                </assert_contents>
            </output>
            <output name="scores" ftype="tabular">
                <assert_contents>
                    <has_text text="promoters" n="120"/>
                </assert_contents>
            </output>
            <output_collection name="figures" type="list" count="3">
                <element name="accuracy" ftype="png">
                    <assert_contents>
                        <has_image_width width="1440"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
        <test expect_num_outputs="5">
            <param name="positives" value="activity.tsv" ftype="tabular"/>
            <param name="values_column" value="activity"/>
            <conditional name="genome">
                <param name="source" value="none"/>
            </conditional>
            <output name="accuracy" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="kmer-motif-net\t0\.[789]"/>
                    <has_text text="GC content"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
Trains each method on some of your elements, and tests it on the others. Use it to choose between
methods, or to report an accuracy.

The **accuracy** table has a row per **method** and kind of **negatives**. **splits** counts the tests behind it.

- **pr_auc** is the mean precision over all thresholds. Compare it with **chance_pr_auc**.
- **roc_auc** is how often an element outscores a negative: 0.5 by chance, and 1 at best.
- Columns that end in **_low** and **_high** give 95% intervals, and those in **_p** give p-values.
- A row with a **baseline** is the difference between two methods. It may be luck unless its p-value is small.
- A row with an **added_motif** is the gain from that motif; **is_control** marks the random motifs.
- A row with **training_positives** is a point of the learning curve.

With a **measured value**, it has a row per method, and one for GC content alone. **pearson** and **spearman** are
the correlations of predicted with measured values: 0 by chance, and 1 at best. **predictions** counts the
values that were predicted.

**score of each sequence** has its **name**, and the **score** that a **method** gave it in the **fold** in which it
was tested. **class** and **is_positive** say what it really is, or **measured** gives its value.

@REPORT_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
