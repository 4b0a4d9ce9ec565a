<tool id="crescout_score_variants" name="crescout score-variants" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>scores the effect of changing bases</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #set $inputs = [('--model', [$model]), ('--variants', [$changes.variants]) if $changes.kind == 'variants' else ('--sequences', [$changes.sequences])]
        @LINK_INPUTS@
        @LINK_TRACKS@
        score-variants @COMMON@
        #set $genome = $changes.genome
        @GENOME@
        #if $changes.kind == 'variants'
            $changes.skip_mismatches
        #end if
        --seed $advanced.seed
        @KNOWN_MOTIFS@
        --report report.html @FIGURES@
        --output effects.tsv
        @KEEP_MESSAGES@
    ]]></command>
    <expand macro="field_names"/>
    <inputs>
        <expand macro="model"/>
        <conditional name="changes">
            <param name="kind" type="select" label="Changes to score">
                <option value="variants">Given variants</option>
                <option value="sequences">Every base of given sequences</option>
            </param>
            <when value="variants">
                <param argument="--variants" type="data" format="vcf,vcf_bgzip,bcf,tabular,csv,txt,xlsx" label="Variants" help="VCF, or a table of chromosome, position, REF and ALT"/>
                <expand macro="genome"/>
                <param argument="--skip-mismatches" type="boolean" truevalue="--skip-mismatches" falsevalue="" label="Go on if a REF differs from the genome" help="That variant gets no score. Many such variants mean the wrong genome build"/>
            </when>
            <when value="sequences">
                <param argument="--sequences" type="data" format="@SEQUENCE_FORMATS@" label="Sequences or regions"/>
                <expand macro="optional_genome" help="Needed for regions"/>
            </when>
        </conditional>
        <expand macro="tracks"/>
        <expand macro="known_motifs"/>
        <section name="advanced" title="Advanced">
            <expand macro="seed"/>
            <expand macro="figure_format"/>
        </section>
    </inputs>
    <outputs>
        <data name="effects" format="tabular" from_work_dir="effects.tsv" label="${tool.name} on ${on_string}: effect of each change"/>
        <expand macro="summary"/>
        <expand macro="report"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <param name="model" value="model.zip" ftype="zip"/>
            <conditional name="changes">
                <param name="kind" value="variants"/>
                <param name="variants" value="variants.vcf" ftype="vcf"/>
                <conditional name="genome">
                    <param name="source" value="all_fasta"/>
                    <param name="build" value="fly"/>
                </conditional>
            </conditional>
            <output name="summary" ftype="txt">
                <assert_contents>
                    <has_text_matching expression="^3 of 3 variants have a score"/>
                </assert_contents>
            </output>
            <output name="effects" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="in_dre\tchr2R_part\t\d+\t\w\t\w\t\S+\t\S+\t-\S+\t(9\d|100)"/>
                    <has_text_matching expression="in_dre\t.*\t(broken|weakened)"/>
                    <has_n_lines n="4"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
Scores the DNA around each variant with the reference allele and with the alternative. Insertions and
deletions work too: a long one is scored by the best window that it adds or removes.

**effect of each change** has a row for each: its **name**, **chrom** and **position** (counted from 1), the alleles
**ref** and **alt**, and their scores, **ref_score** and **alt_score**. A negative **difference** means that the variant makes the place less like your elements. The **percentile**
says how many of 100 random changes of like size do less, in either direction.

**motif** names the binding site that a variant changes, and **site** says if it is broken, weakened, strengthened
or made. The report draws the strongest variants.

Changing **every base** of a sequence shows which of its bases the model relies on, as a heat map in the report. For
regions, **position_in_region** counts from the region's start.

@REPORT_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
