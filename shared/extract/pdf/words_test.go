package pdf_test

import (
	"testing"

	"tidegate/shared/extract/extracttest"
)

func TestAWordComesOutWhole(t *testing.T) {
	const rest = "before the winter storms arrive."
	extracttest.Examples{
		"accent first":      {shown(`[(caf) -110 (\264) 445 (e open)] TJ`), "café open"},
		"accent after":      {shown(`[(franc) 415 (\270) -80 (ais)] TJ`), "français"},
		"accent begins":     {shown(`[(an ) -110 (\264) 445 (elite)] TJ`), "an élite"},
		"dotless i":         {shown(`[(na) 27 (\250) 305 (\201ve)] TJ`), "naïve"},
		"accent by itself":  {shown("(type `ls` or x^2) Tj"), "type `ls` or x^2"},
		"tracked letters":   {shown("[(O)-400(U)-400(R)-1100(Y)-330(E)-400(A)-400(R)] TJ"), "OUR YEAR"},
		"widely tracked":    {shown("9 Tc (OUR YEAR) Tj"), "OUR YEAR"},
		"tracked word":      {shown("[(a very )(g)-300(o)-300(o)-300(d)-300( year indeed)] TJ"), "a very good year indeed"},
		"typed apart":       {shown("(A N N U A L   R E V I E W) Tj"), "ANNUAL REVIEW"},
		"list of letters":   {shown("(Choose from A B C D or X Y Z) Tj"), "Choose from A B C D or X Y Z"},
		"drawn soft hyphen": {shown(`(a low\255cost loan) Tj`), "a low-cost loan"},
		"drop cap":          {column(75, 700, "he slipway is to be mended", rest) + in("F", 32, 50, 688, "T"), "The slipway is to be mended " + rest},
		"drop cap is word":  {in("F", 32, 50, 688, "A") + column(75, 700, "slipway is to be mended", rest), "A slipway is to be mended " + rest},
		"raised cap":        {in("F", 20, 50, 700, "W") + at(69, 700, "elcome to the harbour."), "Welcome to the harbour."},
		"index letter":      {in("F", 24, 50, 700, "B") + at(75, 700, "Bins and boxes"), "B\n\nBins and boxes"},
		"watermark": {
			shown("(The harbour commit) Tj") + "BT /F 40 Tf .7 .7 -.7 .7 100 699 Tm (X) Tj ET " + at(139.5, 700, "tee met."),
			"The harbour committee met.\n\nX",
		},
	}.Check(t, "a.pdf", onePage)
}

func TestFootnoteMarksAreLeftOut(t *testing.T) {
	extracttest.Examples{
		"number":       {"(The survey) Tj" + raised("12") + "( shows it.) Tj" + raised("3,4"), "The survey shows it."},
		"letter":       {"(We walk) Tj" + raised("b") + "( home.) Tj", "We walk home."},
		"after a year": {"(In 2020) Tj" + raised("1") + "( it shut.) Tj", "In 2020 it shut."},
		"ordinal":      {"(the 3) Tj" + raised("rd") + "( of May) Tj", "the 3rd of May"},
		"power":        {"(10) Tj" + raised("6") + "( m) Tj" + raised("2"), "10⁶ m2"},
		"subscript":    {"(H) Tj /F 6 Tf -2 Ts (2) Tj /F 10 Tf 0 Ts (O) Tj", "H2O"},
		"trade mark":   {"(Slipway) Tj" + raised("TM"), "Slipway™"},
		"the notes":    {raised("1") + "(Held in May.) Tj T*" + raised("2") + "(Not asked.) Tj", "Held in May.\n\nNot asked."},
		"level notes":  {"(A survey) Tj" + raised("1") + "0 -99 Td (1Held in May.) Tj", "A survey\n\n1 Held in May."},
	}.Check(t, "a.pdf", func(operators string) string { return pdf(shown(operators)) })
}

func TestLeadersAndBulletsAreLeftOut(t *testing.T) {
	extracttest.Examples{
		"leaders":        {"Our purpose..........2\nmoney . . . . . . 15", "Our purpose\n\n2\n\nmoney\n\n15"},
		"rule":           {"Our purpose ______ 2", "Our purpose\n\n2"},
		"room to answer": {"I, ........., agree to pay ........ a week.", "I, […], agree to pay […] a week."},
		"ellipsis":       {"Well... perhaps.... not", "Well... perhaps.... not"},
		"letter o":       {"Bring\no a passport or a licence\no a bill", "Bring\n\na passport or a licence\n\na bill"},
		"dashes":         {"- your library card\n- your book", "your library card\n\nyour book"},
		"wrapped dash":   {"We open each day at nine\n- or at ten.", "We open each day at nine - or at ten."},
		"lettered":       {"a\\) your library card\nb\\) your book", "a) your library card\n\nb) your book"},
		"wrapped number": {"It is set out in section\n4. Read it with care.", "It is set out in section 4. Read it with care."},
	}.Check(t, "a.pdf", pdfOf)
	extracttest.Examples{
		"symbol font":  {in("Signs", 10, 50, 700, "l") + at(62, 700, "your card") + in("Signs", 10, 50, 688, "l") + at(62, 688, "your book"), "your card\n\nyour book"},
		"tabbed items": {grid([]float64{50, 80}, "1.|your library card", "2.|your book"), "1. your library card\n\n2. your book"},
	}.Check(t, "a.pdf", onePage)
}

func TestALineEndHyphenStaysOnlyInACompound(t *testing.T) {
	extracttest.Examples{
		"one word":          {"the organi-\nsation", "the organisation"},
		"compound":          {"a well-\nknown fact", "a well-known fact"},
		"compound's end":    {"an evidence-\nbased plan", "an evidence-based plan"},
		"ending":            {"a self-\nish act", "a selfish act"},
		"short words":       {"be the cause be-\ncause", "be the cause because"},
		"seen with":         {"co-opt or co-\nopt", "co-opt or co-opt"},
		"seen without":      {"wellbeing or well-\nbeing", "wellbeing or wellbeing"},
		"both are words":    {"house door house-\ndoor", "house door house-door"},
		"longer compound":   {"an up-to-\ndate list", "an up-to-date list"},
		"name":              {"in mid-\nMarch", "in mid-March"},
		"capitals":          {"ORGANI-\nSATION", "ORGANISATION"},
		"number":            {"in 2020-\n2021", "in 2020-2021"},
		"dash":              {"we open -\nat nine", "we open - at nine"},
		"across a page":     {"the organi-\fsation is well-\fknown", "the organisation is well-known"},
		"particle":          {"a follow-\nup on-\nsite", "a follow-up on-site"},
		"two words":         {"the most cost-\neffective way", "the most cost-effective way"},
		"common word":       {"there-\nfore with-\nout", "therefore without"},
		"prefix":            {"a non-\nvoting pre-\nvention", "a non-voting prevention"},
		"a name":            {"a Debian-\nbased system", "a Debian-based system"},
		"waiting":           {"both pre-\nand post-war", "both pre- and post-war"},
		"address":           {"see www.example.org/car-\npet", "see www.example.org/car-pet"},
		"typo":              {"we reci-\neve it", "we recieve it"},
		"short part":        {"software-as-\na-service", "software-as-a-service"},
		"twice in one word": {"inter-\nnational-\nisation", "internationalisation"},
	}.Check(t, "a.pdf", pdfOf)
}
