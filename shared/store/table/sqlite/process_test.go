package sqlite_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidegate/shared/store/table/sqlite"
	"tidegate/shared/store/table/tabletest"
)

const pathVariable, roundsVariable = "TIDEGATE_TEST_COUNTER_PATH", "TIDEGATE_TEST_COUNTER_ROUNDS"

func TestMain(m *testing.M) {
	if path := os.Getenv(pathVariable); path == "" {
		m.Run()
	} else if err := count(path); err != nil {
		log.Fatal(err)
	}
}

// count is the child process. It increments two items together, and prints a line after each commit.
func count(path string) error {
	rounds, err := strconv.Atoi(os.Getenv(roundsVariable))
	if err != nil {
		return err
	}
	tbl, err := sqlite.Open(context.Background(), path)
	if err != nil {
		return err
	}
	for range rounds {
		if err := tabletest.Increment(context.Background(), tbl, left, right); err != nil {
			return err
		}
		fmt.Println("committed")
	}
	return tbl.Close()
}

func startCounter(t *testing.T, path string, rounds int) (*exec.Cmd, io.Reader) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), pathVariable+"="+path, roundsVariable+"="+strconv.Itoa(rounds))
	cmd.Stderr = os.Stderr
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	return cmd, out
}

func TestProcessesSharingANewFileLoseNoUpdate(t *testing.T) {
	path := newPath(t)
	var counters []*exec.Cmd
	for range 4 {
		cmd, _ := startCounter(t, path, 50)
		counters = append(counters, cmd)
	}
	for _, cmd := range counters {
		assert.NoError(t, cmd.Wait())
	}

	tbl := open(t, path)
	assert.Equal(t, "200", data(t, tbl, left))
	assert.Equal(t, "200", data(t, tbl, right))
}

func TestCommitsSurviveAKilledProcess(t *testing.T) {
	path, acknowledged := newPath(t), 0
	for range 3 {
		cmd, out := startCounter(t, path, 1_000_000)
		for lines := bufio.NewScanner(out); lines.Scan(); {
			if acknowledged++; acknowledged%20 == 0 {
				_ = cmd.Process.Kill() // it may be dead already
			}
		}
		require.Error(t, cmd.Wait())
	}

	tbl := open(t, path)
	kept, err := strconv.Atoi(data(t, tbl, left))
	require.NoError(t, err)
	assert.GreaterOrEqual(t, kept, max(acknowledged, 60))
	assert.Equal(t, data(t, tbl, left), data(t, tbl, right), "a commit was torn")
}
