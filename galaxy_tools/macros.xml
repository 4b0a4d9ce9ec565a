<macros>
    <import>macros_inputs.xml</import>
    <import>macros_training.xml</import>
    <import>macros_outputs.xml</import>

    <token name="@TOOL_VERSION@">0.2.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">26.0</token>

    <xml name="requirements">
        <edam_topics>
            <edam_topic>topic_0749</edam_topic>
        </edam_topics>
        <requirements>
            <requirement type="package" version="@TOOL_VERSION@">crescout</requirement>
        </requirements>
        <version_command>crescout --version</version_command>
    </xml>

    <!--
        Links the datasets of $inputs, a list of options and their datasets, under their own names,
        which messages and tables then show. A name is cut down to letters that are safe in a shell.
        An output of this suite goes by the end of its name, and by its number if that is taken.
    -->
    <token name="@LINK_INPUTS@"><![CDATA[
        #import re
        #set $linked = []
        #set $file_names = []
        #for $option, $datasets in $inputs
            #for $dataset in $datasets
                #if $dataset
                    #set $folder = 'inputs/%d' % len($linked)
                    #set $file_name = re.sub(r'^crescout [a-z-]+ on .*: ', '', str($dataset.element_identifier))
                    #if $file_name in $file_names and $file_name != str($dataset.element_identifier)
                        #set $file_name = '%s %s' % ($file_name, $dataset.hid)
                    #end if
                    #silent $file_names.append($file_name)
                    #set $link = $folder + '/' + re.sub(r'[^A-Za-z0-9_.-]|^[.]', '_', $file_name or '_')[:80]
                    mkdir -p '$folder' && ln -s '$dataset' '$link' &&
                    #silent $linked.append("%s '%s'" % ($option, $link))
                #end if
            #end for
        #end for
    ]]></token>
    <token name="@COMMON@"><![CDATA[
        ${' '.join($linked)}
        --threads "\${GALAXY_SLOTS:-1}"
    ]]></token>
    <!-- With it, messages name the fields of the forms. scripts/write_forms.py writes the file. -->
    <xml name="field_names">
        <environment_variables>
            <environment_variable name="CRESCOUT_FORMS">$__tool_directory__/forms.json</environment_variable>
        </environment_variables>
    </xml>

    <!--
        Every command ends with one of the next two tokens. This one keeps the messages, which hold
        the verdict, for the summary. On failure the error goes first: a history shows 255 characters.
    -->
    <token name="@KEEP_MESSAGES@"><![CDATA[
        2> summary.txt || {
            status=\$?;
            sed -n -E 's|inputs/[0-9]+/||g; s/^[a-z-]+: error: //p' summary.txt >&2;
            grep -v -E '^[a-z-]+: error: ' summary.txt >&2;
            exit \$status;
        }
    ]]></token>
    <!-- For a tool without a summary: the history shows the messages under each output. -->
    <token name="@SHOW_MESSAGES@"><![CDATA[
        @KEEP_MESSAGES@ && cat summary.txt >&2
    ]]></token>

    <xml name="citations">
        <citations>
            <citation type="bibtex">@article{bredesen2019,
                author = {Bredesen and Rehmsmeier},
                title = {DNA sequence models of genome-wide Drosophila melanogaster Polycomb binding sites improve generalization to independent Polycomb Response Elements},
                journal = {Nucleic Acids Research},
                volume = {47},
                year = {2019}
            }</citation>
            <citation type="doi">10.1186/s12859-021-04143-2</citation>
        </citations>
    </xml>
</macros>
