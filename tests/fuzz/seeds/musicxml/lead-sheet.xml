<score-partwise>
<work><work-title>Air</work-title></work>
<credit><credit-type>title</credit-type><credit-words>Air</credit-words></credit>
<part id="P1"><measure number="1">
<attributes><divisions>2</divisions><key><fifths>-3</fifths><mode>minor</mode></key></attributes>
<attributes><time><beats>2+1</beats><beat-type>4</beat-type></time></attributes>
<barline location="left"><repeat direction="forward"/><segno/></barline>
<direction><rehearsal>A</rehearsal><words>Verse</words></direction>
<harmony><root><root-step>E</root-step><root-alter>-1</root-alter></root><kind text="m">minor</kind></harmony>
<harmony><root><root-step>G</root-step></root><kind>dominant</kind><offset>2</offset>
<bass><bass-step>B</bass-step></bass>
<degree><degree-value>9</degree-value><degree-alter>-1</degree-alter><degree-type>add</degree-type></degree>
</harmony>
<note><rest/><duration>6</duration></note>
</measure><measure number="2">
<barline location="left"><ending number="1, 2" type="start"/></barline>
<attributes><measure-style><measure-repeat type="start">1</measure-repeat></measure-style></attributes>
<forward><duration>6</duration></forward>
<direction><coda/><sound fine="yes"/></direction>
<barline><bar-style>light-heavy</bar-style><repeat direction="backward" times="3"/></barline>
</measure><measure number="3">
<direction><words>D.S. al Coda</words></direction>
</measure></part>
</score-partwise>
