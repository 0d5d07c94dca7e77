// Submit is the Lambda function that takes in uploads and walks the nightly scan.
package main

import (
	"log"
	"os"
	"path/filepath"
	"time"
	_ "time/tzdata" // the runtime has no zone files

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-lambda-go/lambdacontext"

	"tidegate/shared/app/builtin"
	"tidegate/shared/app/stack"
	"tidegate/shared/app/submit"
	"tidegate/shared/extract/reader"
)

func main() {
	builtin.ServeIfChild()
	s := stack.Enter()
	zone, err := time.LoadLocation(s.ScanZone)
	if err != nil {
		log.Fatal(err)
	}
	readers := reader.NewPool(reader.Options{
		CacheDir: filepath.Join(os.TempDir(), "tidegate-pdfium"), Memory: int64(lambdacontext.MemoryLimitInMB) << 20,
	})
	lambda.Start(submit.Handler{
		Installation: s.Installation(os.Getenv, s.Log()), Bucket: s.DocumentsBucket, Zone: zone, Readers: builtin.Readers(readers),
	}.Handle)
}
