package html_test

import (
	"testing"

	"tidegate/shared/extract/extracttest"
)

func TestOnlyTheProseOfASiteIsRead(t *testing.T) {
	extracttest.Examples{
		"templates":             {`{% extends "a" %}{% block b %}<a href="{{ url("a") }}" {% if a > b %}x{% endif %}>Ring</a> {{ phone }}, <%= a > b %> or <?php echo $a->b ?>.{% endblock %}`, "Ring […], […] or […]."},
		"Go templates":          {`{{ define "a" }}{{/* x */}}{{ range .A }}<p>One{{ else }}<p>Two{{ end }}<p>{{ partial "b" . }}{{ end }}`, "One […]\n\nTwo"},
		"Handlebars":            {`{{#each a}}One{{/each}}{{! x }}<p>{{{ body }}}`, "One"},
		"braces in code":        {`<script>a = "{{"</script><p>One <code>{% comment %}</code> two <code>{% endcomment %} }}</code>`, "One […] two […]"},
		"formulas":              {`If <math><mi>x</mi></math>, <span class="math inline">\(y\)</span> or \(z^2\) is $5 or $8<div class=math>\[x=1\]</div><p>$$a+b$$`, "If […], […] or […] is $5 or $8"},
		"listing in a sentence": {`<div>Give a <pre>x</pre> option. <pre>y</pre>Then stop.</div>`, "Give a […] option. Then stop."},
		"maths lesson":          {`<div class=math>Sums are on Monday.</div>`, "Sums are on Monday."},
		"icon fonts":            {`<p><i class="material-icons">home</i>Home<p><span class=warning__icon aria-hidden=true>!</span> Stop<p><span class=icon>Print</span>`, "Home\n\nStop\n\nPrint"},
		"picture in a sentence": {`Press a <img alt=cog> icon, a <i class="fa fa-x"></i> icon or a <img alt=""> key. <svg></svg> then`, "Press a […] icon, a […] icon or a key. then"},
		"permalinks":            {`<h2>Fees<a href="#fees">¶</a></h2><h2><a href="#a">#</a>Tax<a class=headerlink href="#a">Link</a></h2><h2><a href="#b">§ 5</a></h2>`, "Fees\n\nTax\n\n§ 5"},
		"footnotes":             {`A survey<sup>1, 2</sup> of us<a href="#n"><sup>3</sup></a> said.<sup>[4]</sup> Acme<sup>TM</sup> <a href="#r">↩︎</a>`, "A survey of us said. Acme"},
		"not footnotes":         {`The 3<sup>rd</sup> is 5 km<sup>2</sup> or 10<sup>3</sup>, M<sup>lle</sup>, CO<sub>2</sub>`, "The 3rd is 5 km2 or 103, Mlle, CO2"},
		"adjacent links":        {`<a href=/>Home</a><a href=/b><b>bins</b></a><span>Glass</span>`, "Home\n\nbins Glass"},
		"one split link":        {`<a href=/a>Re</a><a href=/a><b>cycle</b></a>s <a href=/b>or</a> <a href=/c>not</a>`, "Recycles or not"},
		"repeated word":         {`<label>Search</label><input><button>Search</button><p><a href=/a>Tax</a> <a href=/b>Tax bands</a>`, "Search\n\nSearch\n\nTax\n\nTax bands"},
		"drawn apart":           {`<span class=govuk-caption-l>Step 1</span>Name<span class=sr-only>required</span>, <span class=c1>Pro</span><span class=c2>ject</span>`, "Step 1 Name required, Project"},
		"references":            {`&copy2020 R&D &amp;amp; &#233t&eacute; &semi; &nosuch;`, "©2020 R&D &amp; été ; &nosuch;"},
	}.Check(t, "a.html", extracttest.Verbatim)
}

func TestAForgottenEndTagLetsNoTextPassUnchecked(t *testing.T) {
	extracttest.AssertText(t, "Run ls now.\n\nThen stop.", "a.html", "<div>Run <code>ls now.<p>Then stop.</div>")
	extracttest.AssertUnreadable(t, "the <title> on line 2 has no end tag", "a.html", "<html>\n<title>Bins<p>Monday")
	extracttest.AssertUnreadable(t, "add </iframe>", "a.html", "<p>A map<iframe src=a><p>Monday</p>")
	extracttest.AssertText(t, "Monday", "a.html", "<p>Monday<script>draw()")
}
