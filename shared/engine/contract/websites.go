package contract

import (
	"strconv"

	"tidegate/shared/check"
)

// List is how the websites are listed.
type List struct {
	Route    `yaml:",inline"`
	Websites Expr `yaml:"websites"`
}

// Listed is a website as the list shows it.
type Listed struct {
	ID       int    `json:"id"`
	Name     string `json:"name"`
	Testing  bool   `json:"testing"`
	TestedAt string `json:"tested_at"` // only ever compared, so its format does not matter
}

const listSetting = "contract.list.websites"

// Read returns the websites that a reply lists. Only tests need `testing`, so only with forTests must it be there.
func (l List) Read(body []byte, forTests bool) ([]Listed, error) {
	r, err := decode(body, "contract.list.path")
	if err != nil {
		return nil, err
	}
	f := field{r, listSetting, l.Websites}
	list, err := find[[]any](f, "a list")
	if err != nil {
		return nil, err
	}
	websites := make([]Listed, len(list))
	for i, item := range list {
		found, _ := item.(map[string]any)
		id, err := strconv.Atoi(text(found["id"]))
		if err != nil {
			return nil, f.mismatch("gave a website with no whole number as its `id`")
		}
		testing, ok := found["testing"].(bool)
		if forTests && !ok {
			return nil, f.mismatch("gave a website whose `testing` is neither true nor false")
		}
		websites[i] = Listed{ID: id, Name: check.Line(text(found["name"]), 300), Testing: testing, TestedAt: text(found["tested_at"])}
	}
	return websites, nil
}

// NoTestedAt is the mismatch of a list in which a test has ended and left no `tested_at`.
func (l List) NoTestedAt(body []byte) error {
	r, _ := decode(body, "")
	return field{r, listSetting, l.Websites}.mismatch("gave no `tested_at` for a website whose test has ended")
}

// Scores returns the scores at a documented place in a reply from the given route.
func Scores(body []byte, route string, at Expr) (check.Scores, error) {
	r, err := decode(body, route)
	if err != nil {
		return nil, err
	}
	return field{r, route, at}.scores()
}
