<macros>
    <!-- Gives an output the build of the genome, which Galaxy cannot infer for a built-in one. -->
    <xml name="build_from" token_source="genome">
        <conditional name="@SOURCE@.source">
            <when value="history">
                <action type="metadata" name="dbkey">
                    <option type="from_param" name="@SOURCE@.file" param_attribute="dbkey"/>
                </action>
            </when>
            <when value="all_fasta">
                <action type="metadata" name="dbkey">
                    <option type="from_data_table" name="all_fasta" column="1" offset="0">
                        <filter type="param_value" ref="@SOURCE@.build" column="0"/>
                    </option>
                </action>
            </when>
            <when value="twobit">
                <action type="metadata" name="dbkey">
                    <option type="from_data_table" name="twobit" column="0" offset="0">
                        <filter type="param_value" ref="@SOURCE@.build" column="0"/>
                    </option>
                </action>
            </when>
        </conditional>
    </xml>
    <xml name="genome_build">
        <actions>
            <expand macro="build_from"/>
        </actions>
    </xml>

    <xml name="summary" token_output="summary">
        <data name="@OUTPUT@" format="txt" from_work_dir="summary.txt" label="${tool.name} on ${on_string}: summary"/>
    </xml>

    <!-- Galaxy shows HTML as source text unless an admin allows it, so figures are datasets too. -->
    <xml name="figure_format">
        <param argument="--figure-format" type="select" label="Format of the figures">
            <option value="png" selected="true">PNG</option>
            <option value="pdf">PDF</option>
        </param>
    </xml>
    <token name="@FIGURES@">--figures figures --figure-format '$advanced.figure_format'</token>
    <xml name="report" token_path="report.html">
        <data name="report" format="html" from_work_dir="@PATH@" label="${tool.name} on ${on_string}: report"/>
        <collection name="figures" type="list" label="${tool.name} on ${on_string}: figures">
            <discover_datasets pattern="__name_and_ext__" directory="figures"/>
        </collection>
    </xml>
    <token name="@REPORT_HELP@"><![CDATA[
The **summary** is the verdict in plain text, with any warnings: read it first. The **report** is a web page
with the verdict and its evidence, and **figures** has its pictures. If the report opens as source text,
download it. It downloads as a zip: unpack that, and open the HTML file in your browser.
    ]]></token>

    <xml name="predictions_format">
        <param name="output_format" argument="--format" type="select" label="Format of the result">
            <option value="bed" selected="true">BED</option>
            <option value="gff3">GFF3</option>
        </param>
        <param argument="--fasta" type="boolean" label="Also give their sequences"/>
    </xml>
    <token name="@PREDICTIONS@"><![CDATA[
        --format '$output_format' --output regions.txt
        #if $fasta
            --fasta sequences.fa
        #end if
    ]]></token>
    <xml name="predictions" tokens="name">
        <data name="@NAME@" format="bed" from_work_dir="regions.txt" label="${tool.name} on ${on_string}: @NAME@">
            <change_format>
                <when input="output_format" value="gff3" format="gff3"/>
            </change_format>
            <expand macro="genome_build"/>
        </data>
        <data name="sequences" format="fasta" from_work_dir="sequences.fa" label="${tool.name} on ${on_string}: sequences of the @NAME@">
            <filter>fasta</filter>
            <expand macro="genome_build"/>
        </data>
    </xml>
    <token name="@PREDICTIONS_HELP@"><![CDATA[
Predictions and cores have BED's six columns: **chrom**, **start** (counted from 0), **end**, **name**, **score**
and **strand**. That score, from 0 to 1000, is the region's rank among your known elements. Four more follow:

- **raw_score**: the score of the best window.
- **precision**: of a new call, the share of new calls this good that should be true. It is NaN unless you
  gave your estimate of the true elements in the genome. It can be far lower than a *precision of all calls* that
  you chose the threshold for, since that counts the calls on your known elements too.
- **repeat_share**: how much of the region is simple repeat.
- **known**: 1 if it overlaps one of your known elements, or a copy of one.
    ]]></token>
</macros>
