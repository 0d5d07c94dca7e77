// Poll is the Lambda function that drives what is in flight.
package main

import (
	"context"
	"log"
	"os"
	"runtime/debug"

	"github.com/aws/aws-lambda-go/lambda"

	"tidegate/shared/app/poll"
	"tidegate/shared/app/stack"
	"tidegate/shared/engine/dispatch"
	"tidegate/shared/engine/wire"
)

func main() {
	debug.SetMemoryLimit(80 << 20) // the function has 128 MB
	s, err := stack.FromEnv(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	lambda.Start(poll.Handler{Env: dispatch.Env{
		Ledger: s.Ledger(), Data: s.Data(), Keys: s.Keys(os.Getenv), Transport: wire.NewTransport(), Log: s.Log(),
		Prefix: s.DocumentsPrefix, Unattended: true,
	}}.Handle)
}
