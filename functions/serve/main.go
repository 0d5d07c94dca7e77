// Serve is the Lambda function that shows the reports to readers who have signed in.
package main

import (
	"github.com/aws/aws-lambda-go/lambda"

	"tidegate/shared/app/stack"
	"tidegate/shared/report/serve"
)

func main() {
	s := stack.Enter()
	site := &serve.Site{
		BaseURL: s.ReportBaseURL, Issuer: s.LoginIssuer, ClientID: s.LoginClient,
		Data: s.Data(), Folder: "reports/", SignURL: s.SignURL, Log: s.Log(),
	}
	lambda.Start(site.Handle)
}
