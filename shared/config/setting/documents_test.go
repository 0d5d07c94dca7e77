package setting_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"tidegate/shared/config/setting"
)

func TestFolderIsLeftOutOnlyIfNothingInItCanBeWanted(t *testing.T) {
	const folder = "a/drafts/"
	for exclude, none := range map[setting.Pattern]bool{
		"a": true, "a/drafts": true, "a/drafts/**": true, "**/drafts/**": true,
		"**/drafts": false, "a/drafts/*": false, "a/draft": false, "**/*.pdf": false,
	} {
		scope := setting.Documents{Include: []setting.Pattern{"**"}, Exclude: []setting.Pattern{exclude}}
		assert.Equal(t, none, scope.WantsNoneIn(folder), exclude)
		assert.Equal(t, !none, scope.Wants(folder+"b.md") || scope.Wants(folder+"c/d.md"), exclude)
	}
	for include, none := range map[setting.Pattern]bool{"b/**": true, "a/b.md": true, "a": false, "a/drafts/c/d.md": false, "**/*.md": false, "{a,b}/**": false} {
		assert.Equal(t, none, setting.Documents{Include: []setting.Pattern{include}}.WantsNoneIn(folder), include)
	}
}
