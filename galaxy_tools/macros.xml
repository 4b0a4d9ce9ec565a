<macros>
    <import>macros_inputs.xml</import>
    <import>macros_training.xml</import>
    <import>macros_outputs.xml</import>

    <token name="@TOOL_VERSION@">0.1.0</token>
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
    -->
    <token name="@LINK_INPUTS@"><![CDATA[
        #import re
        #set $linked = []
        #for $option, $datasets in $inputs
            #for $dataset in $datasets
                #if $dataset
                    #set $folder = 'inputs/%d' % len($linked)
                    #set $link = $folder + '/' + re.sub(r'[^A-Za-z0-9_.-]|^[.]', '_', str($dataset.element_identifier) or '_')[:80]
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
    <!-- Keeps the messages, which hold the verdict, as a dataset, and still shows them on failure. -->
    <token name="@KEEP_MESSAGES@"><![CDATA[
        2> summary.txt || { cat summary.txt >&2; exit 1; }
    ]]></token>

    <xml name="citations">
        <citations>
            <citation type="doi">10.1093/nar/gkz617</citation>
            <citation type="doi">10.1186/s12859-021-04143-2</citation>
        </citations>
    </xml>
</macros>
