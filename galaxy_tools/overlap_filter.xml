<tool id="crescout_overlap_filter" name="crescout overlap-filter" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>keeps the regions that other evidence supports</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #set $inputs = [('--regions', [$regions]), ('--require', $require), ('--any', $any_of), ('--exclude', $exclude), ('--reference', $reference)]
        @LINK_INPUTS@
        overlap-filter @COMMON@
        --extend $extend
        --report report.html @FIGURES@
        --summary overlaps.tsv --output kept.txt
        @KEEP_MESSAGES@ &&
        ## The folders of the links mean nothing to a user.
        sed -i -E 's|^inputs/[0-9]+/||' overlaps.tsv
    ]]></command>
    <expand macro="field_names"/>
    <inputs>
        <expand macro="regions"/>
        <expand macro="overlap_conditions"/>
        <expand macro="region_sets" argument="--exclude" label="Must overlap none of" help="Such as a blacklist"/>
        <expand macro="region_sets" argument="--reference" label="Only compare with" help="These enter the table of overlaps, and filter nothing"/>
        <section name="advanced" title="Advanced">
            <expand macro="figure_format"/>
        </section>
    </inputs>
    <outputs>
        <data name="kept" format_source="regions" metadata_source="regions" from_work_dir="kept.txt" label="${tool.name} on ${on_string}: kept regions">
            <change_format>
                <when input_dataset="regions" attribute="ext" value="bigbed" format="bed"/>
                <when input_dataset="regions" attribute="ext" value="xlsx" format="tabular"/>
            </change_format>
        </data>
        <data name="overlaps" format="tabular" from_work_dir="overlaps.tsv" label="${tool.name} on ${on_string}: overlaps with each set"/>
        <expand macro="summary"/>
        <expand macro="report"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <param name="regions" value="genes.bed" ftype="bed"/>
            <param name="any_of" value="promoters.bed" ftype="bed"/>
            <output name="kept" ftype="bed">
                <assert_contents>
                    <has_n_lines min="263" max="480"/>
                </assert_contents>
            </output>
            <output name="overlaps" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="\npromoters.bed\tany"/>
                </assert_contents>
            </output>
            <output name="summary" ftype="txt">
                <assert_contents>
                    <has_text_matching expression="^\d+ of 481 regions pass the filter"/>
                </assert_contents>
            </output>
            <output_collection name="figures" type="list" count="2"/>
        </test>
        <test expect_num_outputs="5">
            <param name="regions" value="peaks.xlsx" ftype="xlsx"/>
            <param name="exclude" value="far.bed" ftype="bed"/>
            <output name="kept" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="9000\t9700"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
Keeps the regions that overlap your other data, such as histone marks or the peaks of a protein. Give at
least one set to overlap, to avoid or to compare with. One shared base is an overlap.

The **kept regions** have the columns of your input. **overlaps with each set** has two rows per **set**:
**compared_with** says if it is about the input or the kept regions, and **role** says how the set was used.

- **regions_overlapping** of the **regions** lie on the set; their share is the **precision**.
- The regions reach **set_overlapped** of its **set_size** members; their share is the **sensitivity**.

@REPORT_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
