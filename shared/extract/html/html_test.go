package html_test

import (
	"strings"
	"testing"

	"tidegate/shared/extract/extracttest"
)

func TestHTMLGivesWhatAReaderSees(t *testing.T) {
	extracttest.Examples{
		"inline tags":        {"<p>Pro<b>ject</b> &amp; <a href=x>plan</a>&nbsp;&#233;", "Project & plan é"},
		"blocks":             {"a<div>b<p>c</p>d</div><table><tr><td>e<td>f</table>", "a\n\nb\n\nc\n\nd\n\ne\n\nf"},
		"line breaks":        {"a<br>\nb<br/> <br>c\n\nd", "a\nb\n\nc d"},
		"not prose":          {"<title>T</title><style>p{}</style><script>'<p>x'</script><!-- c --><svg><title/><text>s</text></svg>a", "a"},
		"code":               {"<p>Run <code>ls</code>.</p><pre>ls -l</pre>", "Run […]."},
		"deleted":            {"<p>Ten <del>days</del><ins>weeks</ins>", "Ten weeks"},
		"hidden":             {`a<i hidden>x</i><i style="color:red; DISPLAY : none !important">x<b>x</b></i><template><p>x</template><dialog>x</dialog>b`, "ab"},
		"folded":             {`<div hidden="until-found">a</div><details><summary>b</summary>c</details><i aria-hidden=true>d</i>`, "a\n\nb\n\nc\n\nd"},
		"omitted end tags":   {"<p hidden>x<p>a<ul><li hidden>x<ul><li>x</ul><li>b</ul><table><tr hidden><td>x<tr><td>c</table>", "a\n\nb\n\nc"},
		"hidden void":        {"<p>a<img hidden>b<p hidden>x</p>c", "ab\n\nc"},
		"misnested":          {"<b><div hidden>x</b>x</div>a", "a"},
		"stray end in table": {"<div hidden><table><tr><td></div>x</table></div>a", "a"},
		"ruby":               {"<ruby>漢<rp>(<rt>kan<rp>)</ruby>字", "漢字"},
		"controls":           {"<label>Name</label><select><option>x</select><button>Go</button>", "Name Go"},
		"front matter":       {"---\nlayout: page\n---\n<p>a", "a"},
		"many unclosed":      {strings.Repeat("<p><font>", 2000) + strings.Repeat("<li><a>", 2000) + "a", "a"},
	}.Check(t, "a.html", extracttest.Verbatim)
}
