<score-timewise>
<measure number="1"><part id="P1">
<attributes><transpose><chromatic>-2</chromatic></transpose><clef><sign>G</sign></clef></attributes>
<note><pitch><step>C</step><alter>1</alter><octave>4</octave></pitch><duration>4</duration></note>
<note><chord/><pitch><step>E</step><octave>4</octave></pitch><duration>4</duration></note>
<backup><duration>3</duration></backup>
</part></measure><measure number="2"><part id="P1">
<direction><words>Trio</words><sound dacapo="yes"/></direction>
<note><grace/><pitch><step>D</step><octave>5</octave></pitch></note>
<barline><bar-style>light-heavy</bar-style></barline>
</part></measure><measure number="1"><part id="P1">
<attributes><time><beats>6</beats><beat-type>8</beat-type></time><key><fifths>1</fifths></key></attributes>
<direction><words>II. Andante</words></direction>
<note><pitch><step>G</step><octave>3</octave></pitch><duration>0.5</duration></note>
</part></measure>
</score-timewise>
