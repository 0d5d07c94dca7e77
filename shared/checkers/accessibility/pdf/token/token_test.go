package token_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"tidegate/shared/checkers/accessibility/pdf/token"
)

func TestStrings(t *testing.T) {
	for written, want := range map[string]string{
		`(a (b) c)`: "a (b) c", `(\)\\\n)`: ")\\\n", `(\101\0618\7)`: "A18\a", "(a\\\r\nb)": "ab", `(100% \q)`: "100% q",
		"<4 1\n6a>": "Aj", "<414>": "A@", "% (no)\r(yes)": "yes", `(unclosed\`: "unclosed",
	} {
		s := token.Scanner{Rest: []byte(written)}
		assert.Equal(t, want, string(s.Next().Append(nil)), written)
		assert.Equal(t, token.End, s.Next().Kind, written)
	}
}

func TestTokensNeedNoSpaceBetweenThem(t *testing.T) {
	s := token.Scanner{Rest: []byte("/A#20B<</N -.5>>BDC")}
	assert.Equal(t, "A B", s.Next().Name())
	assert.Equal(t, token.Open, s.Next().Kind)
	assert.Equal(t, "N", s.Next().Name())
	assert.Equal(t, -0.5, s.Next().Float())
	assert.Equal(t, token.Close, s.Next().Kind)
	assert.True(t, s.Next().Is("BDC"))
}
