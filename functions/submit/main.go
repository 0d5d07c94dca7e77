// Submit is the Lambda function that takes in uploads and walks the nightly scan.
package main

import (
	"context"
	"log"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"
	_ "time/tzdata" // the runtime has no zone files

	"github.com/aws/aws-lambda-go/lambda"

	"tidegate/shared/app/builtin"
	"tidegate/shared/app/stack"
	"tidegate/shared/app/submit"
	"tidegate/shared/engine/dispatch"
	"tidegate/shared/engine/wire"
	"tidegate/shared/extract"
)

func main() {
	builtin.ServeIfChild()
	debug.SetMemoryLimit(1000 << 20) // the function has 1,536 MB
	s, err := stack.FromEnv(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	zone, err := time.LoadLocation(s.ScanZone)
	if err != nil {
		log.Fatal(err)
	}
	lambda.Start(submit.Handler{
		Env: dispatch.Env{
			Ledger: s.Ledger(), Data: s.Data(), Keys: s.Keys(os.Getenv), Transport: wire.NewTransport(), Log: s.Log(),
			Prefix: s.DocumentsPrefix, Unattended: true,
		},
		Documents: s.Documents(), Bucket: s.DocumentsBucket, Zone: zone,
		Extract: extract.New(filepath.Join(os.TempDir(), "tidegate-pdfium")).Text,
	}.Handle)
}
