<tool id="crescout_annotate_targets" name="crescout annotate-targets" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>names the genes of regions</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #set $inputs = [('--regions', [$regions]), ('--annotation', [$annotation]), ('--compare-genes', $compare_genes)]
        @LINK_INPUTS@
        annotate-targets @COMMON@
        --mode '$mode'
        #if str($max_distance)
            --max-distance $max_distance
        #end if
        --upstream $advanced.upstream --downstream $advanced.downstream --shrink-cds $advanced.shrink_cds
        --report report.html @FIGURES@
        --gene-list genes.txt --output targets.tsv
        @KEEP_MESSAGES@
    ]]></command>
    <expand macro="field_names"/>
    <inputs>
        <expand macro="regions"/>
        <expand macro="annotation" optional="false" help="Of the same genome build as the regions"/>
        <param argument="--mode" type="select" label="Genes of a region">
            <option value="overlap-or-closest" selected="true">Those that it overlaps, or else the closest</option>
            <option value="tss">The one with the nearest start site</option>
            <option value="flanking">Those that it overlaps, and the nearest on each side</option>
        </param>
        <param argument="--max-distance" type="integer" min="0" optional="true" label="Ignore genes farther away than" help="In bases. Leave empty for no limit"/>
        <param argument="--compare-genes" type="data" format="@GENE_FORMATS@" multiple="true" optional="true" label="Lists of genes to compare with" help="Such as published targets"/>
        <section name="advanced" title="Advanced">
            <param argument="--upstream" type="integer" min="0" value="3000" label="Bases of a promoter before the start site"/>
            <param argument="--downstream" type="integer" min="0" value="500" label="Bases of a promoter after the start site"/>
            <param argument="--shrink-cds" type="integer" min="0" value="0" label="Bases at each end of a CDS that do not count" help="250 gives the core CDS of the papers"/>
            <expand macro="figure_format"/>
        </section>
    </inputs>
    <outputs>
        <data name="targets" format="tabular" from_work_dir="targets.tsv" label="${tool.name} on ${on_string}: target genes"/>
        <data name="genes" format="txt" from_work_dir="genes.txt" label="${tool.name} on ${on_string}: gene list"/>
        <expand macro="summary"/>
        <expand macro="report"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <param name="regions" value="promoters.bed" ftype="bed"/>
            <param name="annotation" value="genes.bed" ftype="bed"/>
            <param name="mode" value="tss"/>
            <param name="max_distance" value="0"/>
            <output name="targets" ftype="tabular">
                <assert_contents>
                    <has_text text="promoter" min="263"/>
                    <has_n_columns n="9"/>
                </assert_contents>
            </output>
            <output name="genes" ftype="txt">
                <assert_contents>
                    <has_text_matching expression="NM_\d+"/>
                </assert_contents>
            </output>
            <output_collection name="figures" type="list" count="1"/>
        </test>
    </tests>
    <help><![CDATA[
Gives a row for each region and each of its genes, and the list of those genes. To test their terms, give
**crescout enrich-terms** the regions and not this list, in which long genes are more likely to be.

**target genes** has the region (**chrom**, **start**, **end**, **name**) and the gene (**gene**, **gene_id**,
**gene_strand**). The **distance** is 0 if they overlap, and negative if the region is upstream of the gene. The
**class** says whether the region lies in a promoter, in coding sequence, or elsewhere. The nearest gene is a
guess: an element can act on a gene far away. The **gene list** has each of those genes once.

@REPORT_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
