package dir

import (
	"context"
	"errors"
	"iter"
	"os"
	"path"
	"slices"
	"strings"

	"tidegate/shared/store/blob"
)

// List implements blob.Source. It reads a directory only when the listing reaches it, and follows no link to one.
// A missing root is an error, since an empty listing would say that every object had been deleted.
func (d *Dir) List(ctx context.Context, prefix, after string) iter.Seq2[blob.Object, error] {
	return func(yield func(blob.Object, error) bool) {
		err := d.within(ctx, func(root *os.Root) error {
			w := walker{Dir: d, root: root, prefix: prefix, after: after, yield: yield}
			return w.walk(ctx, "")
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(blob.Object{}, d.wrap("list", prefix, err))
		}
	}
}

var errStopped = errors.New("the caller has had enough")

type walker struct {
	*Dir
	root          *os.Root
	prefix, after string
	yield         func(blob.Object, error) bool
}

func isDirectory(key string) bool { return key == "" || strings.HasSuffix(key, "/") }

// walk yields the object at key, or those under it. The root's key is empty.
func (w walker) walk(ctx context.Context, key string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if !isDirectory(key) {
		object, err := stat(w.root, key)
		if err == nil && !w.yield(object, nil) {
			return errStopped
		}
		return err
	}
	keys, err := w.children(key)
	if err != nil {
		return orNotFound(err)
	}
	for _, child := range keys {
		err := w.walk(ctx, child)
		switch {
		case err == nil || errors.Is(err, blob.ErrNotFound): // it is no object, or was deleted since its directory was read
		case errors.Is(err, errStopped) || ctx.Err() != nil:
			return err
		case !w.yield(blob.Object{}, &blob.Unlisted{Key: child, Err: w.wrap("list", child, err)}):
			return errStopped
		}
	}
	return nil
}

// children returns the wanted keys in a directory. The slash that ends a directory's key sorts it exactly where the
// keys under it belong.
func (w walker) children(directory string) ([]string, error) {
	file, err := w.root.Open(path.Clean(directory))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	entries, err := file.ReadDir(-1)
	if err != nil {
		return nil, err
	}
	var keys []string
	for _, entry := range entries {
		key := directory + entry.Name()
		if entry.IsDir() {
			key += "/"
		}
		if w.inRange(key) && (w.Skip == nil || !w.Skip(key)) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys, nil
}

// inRange reports whether key, or a key under it, has the prefix and is past the cursor.
func (w walker) inRange(key string) bool {
	holds := func(other string) bool { return isDirectory(key) && strings.HasPrefix(other, key) }
	return (strings.HasPrefix(key, w.prefix) || holds(w.prefix)) && (key > w.after || holds(w.after))
}
