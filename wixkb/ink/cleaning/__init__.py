"""One model of ink and paper, for crops, photos and whole pages. `marks` puts its steps together.

A picture is a surface, lit unevenly, with ink that takes away a share of its light.

1. `surface` finds the sheet among whatever surrounds it, and `perspective` sees it square on.
2. `paper` takes the paper to be whatever is lightest nearby. `polarity` says whether the ink is the darker tone.
3. `lines` follows long lines. Those that are pale and endless are `ruling`; those that cross make `lattices`.
4. `levels` calls ink whatever stands out from the paper's grain and is firm somewhere. `tones` parts tints from shade.
5. `strays` leaves out speckle and what lines the edge. `photographs` notices when none of this fits.
"""
