package markdown_test

import (
	"testing"

	"tidegate/shared/extract/extracttest"
)

var templates = extracttest.Examples{
	"value in a sentence":   {"Ring {{ site.phone }} or {{< param fax >}}.", "Ring […] or […]."},
	"value in an address":   {`See [bins]({{ "/bins/" | relative_url }}), [tax]({% link tax.md %}) or [fees]({{< ref "a b.md" >}}).`, "See bins, tax or fees."},
	"value in a definition": {"See [bins][b].\n\n[b]: {{ site.url }}/bins", "See bins."},
	"include":               {"{% include a.html\n  title=\"x\" %}\nOne.\n\n{{< figure\n\n src=\"a\" >}}", "One."},
	"include in a sentence": {"It is a\n{{< term id=\"pod\" >}}\nthat runs.", "It is a […] that runs."},
	"paired":                {"{{% note %}}One{{% /note %}}{{< tab >}}*two*{{< /tab >}}.", "One two."},
	"paired on own lines":   {"One\n{% hint %}\n## Two\n{% endhint %}\nThree", "One\n\nTwo\n\nThree"},
	"paired and indented":   {"{{< tabs >}}\n    {{< tab >}}\n        One\n\n        Two\n    {{< /tab >}}\n{{< /tabs >}}\n\n    code", "One\n\nTwo"},
	"branches":              {"Dear {% if a %}Sir{% else %}Madam{% endif %}, {% if b %}not {% endif %}now", "Dear Sir […] Madam, not now"},
	"loop of headings":      {"{% for a in b %}## One{% endfor %}", "One"},
	"code":                  {"One\n\n{% highlight go %}\nfunc x\n\nfunc y\n{% endhighlight %}\n\n{{< mermaid >}}\ngraph TD\n{{< /mermaid >}}\n\nTwo", "One\n\nTwo"},
	"comments":              {"One{{/* x */}} {# x #}two{::comment}x{:/comment}{% comment %}\n\nx{% endcomment %}", "One two"},
	"raw around a fence":    {"{% raw %}```\n{{ x }}\n```{% endraw %}\n\nOne\n\n{% raw %}\n~~~\nx\n~~~{% endraw %}\n\nTwo", "One\n\nTwo"},
	"spoken of in code":     {"Put `{% comment %}` before and ``{% endcomment %}`` after, or `{{` and `}}`.", "Put […] before and […] after, or […] and […]."},
	"unclosed":              {"One {{ two\n\nthree }} {% four", "One {{ two\n\nthree }} {% four"},
	"JSON front matter":     {"{\n  \"title\": \"x\"\n}\n\nOne", "One"},
	"empty front matter":    {"---\n---\nOne", "One"},
}

var callouts = extracttest.Examples{
	"admonition":        {"!!! note \"One\"\n\n    Two\n\n    - three\n\n    ```\n    x\n    ```\n\n        x\n\nFour", "One\n\nTwo\n\nthree\n\nFour"},
	"folded and nested": {"???+ tip inline end\n\tOne\n\n\t!!! danger\n\n\t\tTwo", "One\n\nTwo"},
	"in a list":         {"1. One\n\n    !!! note\n\n        Two\n\n2. Three", "One\n\nTwo\n\nThree"},
	"unquoted title":    {"!!! note Read this first\n    One", "Read this first\n\nOne"},
	"tabs":              {"=== \"One\"\n\n    Two\n\n===+ \"Three\"\n    Four", "One\n\nTwo\n\nThree\n\nFour"},
	"blocks":            {"/// note | One\nTwo\n///\n\n--8<-- \"a.md\"\n\n*[DWP]: Three\n\n[TOC]", "One\n\nTwo\n\nThree"},
	"colons":            {":::tip[One]\nTwo\n:::\n\n::: warning Three\nFour\n:::\n\n:::: {.callout-note title=\"Five\"}\nSix\n::::\n\n:::{note}\n:::", "One\n\nTwo\n\nThree\n\nFour\n\nFive\n\nSix"},
	"MyST":              {"(label)=\n# One\n\n```{note} Two\n:class: dropdown\nSee {doc}`a`.\n```\n\n```{python}\nx\n```\nThree", "One\n\nTwo\n\nSee […].\n\nThree"},
	"alerts":            {"> [!NOTE]\n> One\n\n> [!tip]- Two\n> Three", "One\n\nTwo\n\nThree"},
	"Govspeak":          {"$CTA\nOne\n$CTA\n\n{button start}[Two](/a){/button}", "One\n\nTwo"},
	"definitions":       {"One\n:   Two\n\n    Three", "One\n\nTwo\n\nThree"},
	"markdown in HTML":  {"<div class=\"a\" markdown=\"1\">\n**One** [two](/x) `x`\n</div>", "One two […]"},
	"indented HTML":     {"<div>\n    <p>One</p>\n\n    <p>Two</p>\n\n        <p>Three</p>\n</div>\n\n    <p>x</p>", "One\n\nTwo\n\nThree"},
	"no callouts":       {"Stop!!! Now\n\n!!!\n\nOne\n===\n\n[!] Two", "Stop!!! Now\n\n!!!\n\nOne\n\n[!] Two"},
}

var inlines = extracttest.Examples{
	"attribute lists": {"## One {#a .b}\n\n{: .c #d }\nTwo\n{:.e}\n\n[Three](/){:target=\"_blank\"} [four](/){ .f target=_blank }", "One\n\nTwo\n\nThree four"},
	"contents":        {"* Will be replaced\n{:toc}\n\nOne", "One"},
	"plain braces":    {"Dear {name}, the set {1, 2} or {a}.", "Dear {name}, the set {1, 2} or {a}."},
	"icons and keys":  {"## :rocket: One\n\nPress a :material-cog: icon or ++ctrl+del++ at 10:30:15, in C++ or a::b::c.", "One\n\nPress a […] icon or […] at 10:30:15, in C++ or a::b::c."},
	"formulas":        {`If $x$, $a_i * b_i$, \(\alpha\), \\(x^2\\) or $` + "`y`" + `$ then`, "If […], […], […], […] or […] then"},
	"display":         {"One\n\n$$\n\\sum x\n\n= y\n$$ {#eq-a}\n\n\\begin{align}\na &= b\n\\end{align}\n\nTwo", "One\n\nTwo"},
	"prices":          {"Pay $5 or $8, $5-$10, US$3 or A$ 4. From $5 for a child, or 10$ each. Cheap ($$) but not so very dear ($$$).", "Pay $5 or $8, $5-$10, US$3 or A$ 4. From $5 for a child, or 10$ each. Cheap ($$) but not so very dear ($$$)."},
	"escaped":         {`The item\(s\) \[sic\] \[a\_b\] cost \$x\$.`, "The item(s) [sic] [a_b] cost $x$."},
	"dollar in links": {"[One](/a?$top=1) or [two](/b?$=2)", "One or two"},
	"adjacent links":  {"[one](/a)[two](/b)", "one\n\ntwo"},
}

var mentions = extracttest.Examples{
	"in a sentence":     {"Use a <script> or <textarea rows=2> or a <span> tag.\n\nOne", "Use a […] or […] or a […] tag.\n\nOne"},
	"beginning a line":  {"<script> runs code.\n\n- <style> does not.\n\n<title>\n\nOne", "[…] runs code.\n\n[…] does not.\n\nOne"},
	"before a real one": {"A <script> tag.\n\nOne `</script>`\n\n<script>\nw('<script src=a><\\/script>')\n</script>\n\nTwo", "A […] tag.\n\nOne […]\n\nTwo"},
	"in HTML":           {"<p>A <title> tag</p>\n\nOne", "A […] tag\n\nOne"},
	"placeholder":       {"Type the <file name> the clerk gave.", "Type the […] the clerk gave."},
	"comparison":        {"If a <b, then c> d.", "If a <b, then c> d."},
}

var components = extracttest.Examples{
	"modules":     {"import A from './a'\nimport {\n  B,\n} from \"b\";\nexport const c = () => {\n  d('}');\n\n  return <p>Don't</p>\n}\n\nimport duty is due.", "import duty is due."},
	"expressions": {"# One {#a}\n\nIt is {year + `}`}{' '}now.{/* x\n\nx */}\n\n<!-- x\n\nx -->", "One\n\nIt is […] now."},
	"components":  {"<Tabs values={[{a: '>'}]}\n  onChange={() => x}\n>\n    <TabItem label=\"x\">\n        **One**\n\n        ```js\nx\n\nx\n        ```\n    </TabItem>\n    <Title>Two</Title>\n</Tabs>\n\nA <Icon /> or <>b</>.", "One\n\nTwo\n\nA […] or b."},
	"elements":    {"<div\n  style={{color: 'red'}}\n>\n    One *two*\n\n    Three\n</div>\n\n<iframe src={a}/>\n\nFour", "One two\n\nThree\n\nFour"},
	"code":        {"<CodeBlock>\nx\n</CodeBlock>\n\n<style>{`\np {}\n`}</style>\n\nOne", "One"},
	"indented":    {"One\n\n      Two\n\n\t\t- Three", "One\n\nTwo\n\nThree"},
	"not JSX":     {"One {two < 3 <https://example.org>", "One {two < 3 https://example.org"},
}

func TestTemplateTagsAreNoProse(t *testing.T)        { templates.Check(t, "a.md", extracttest.Verbatim) }
func TestACalloutIsReadWithoutItsMarks(t *testing.T) { callouts.Check(t, "a.md", extracttest.Verbatim) }
func TestInlineSyntaxIsNoProse(t *testing.T)         { inlines.Check(t, "a.md", extracttest.Verbatim) }
func TestATagThatIsSpokenOfHidesNothing(t *testing.T) {
	mentions.Check(t, "a.md", extracttest.Verbatim)
}
func TestMDX(t *testing.T) { components.Check(t, "a.MDX", extracttest.Verbatim) }

func TestMarkdownThatImportsAComponentIsMDX(t *testing.T) {
	components.Check(t, "a.md", func(source string) string { return "import Tabs from '@theme/Tabs';\n\n" + source })
	extracttest.AssertText(t, "One {two}", "a.md", "```\nimport A from 'a'\n```\n<script setup>\nimport A from 'a'\n</script>\n\nOne {two}\n\n    x")
}
