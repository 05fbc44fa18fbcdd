<w:document xmlns:w="w"><w:body>
<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:rPr><w:b/></w:rPr><w:t>Allegro</w:t></w:r></w:p>
<w:p>
<w:r><w:t>The theme is in the violins.</w:t><w:br/><w:tab/><w:t>It returns at bar 20.</w:t></w:r>
<w:del><w:r><w:t>No.</w:t></w:r></w:del>
</w:p>
</w:body></w:document>
