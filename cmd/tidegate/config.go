package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"tidegate/shared/config"
)

type configCommand struct {
	Push pushCommand `cmd:"" help:"Validate a configuration file, then store it."`
}

type pushCommand struct {
	targetFlags
	File string `arg:"" optional:"" help:"The file (default: tidegate.yaml)."`
}

func (pushCommand) Help() string {
	return `A stack's functions use it within five minutes. A state folder uses it when there is no tidegate.yaml or --config.

    tidegate config push --stack tidegate tidegate.yaml`
}

func (c pushCommand) Run(ctx context.Context, out *console) error {
	file := cmp.Or(c.File, c.Config, defaultConfig)
	parsed, content, err := readConfig(file)
	if err != nil {
		return err
	}
	in, err := c.openAnyway(ctx, "")
	if err != nil {
		return err
	}
	defer in.Close()
	if problems := parsed.Astray(in.Prefix); len(problems) > 0 {
		return fmt.Errorf("%s was not pushed:\n%w", file, errors.Join(problems...))
	}
	if err := config.Store(ctx, in.Data, content); err != nil {
		return err
	}
	out.say("%s is valid, and has been stored.", file)
	return nil
}

// readConfig returns a file's configuration and its content.
func readConfig(path string) (config.Config, []byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return config.Config{}, nil, err
	}
	defer file.Close()
	var content bytes.Buffer
	parsed, err := config.Parse(io.TeeReader(file, &content))
	if err != nil {
		return config.Config{}, nil, fmt.Errorf("%s is not valid:\n%w", path, err)
	}
	return parsed, content.Bytes(), nil
}
