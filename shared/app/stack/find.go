package stack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
)

// Find returns a deployed stack, from its outputs.
func Find(ctx context.Context, config aws.Config, name string) (Stack, error) {
	if config.Region == "" {
		return Stack{}, errors.New("no AWS region is set: set AWS_REGION, or AWS_PROFILE to a profile that has one")
	}
	out, err := cloudformation.NewFromConfig(config).DescribeStacks(ctx, &cloudformation.DescribeStacksInput{StackName: &name})
	if err != nil {
		return Stack{}, fmt.Errorf("finding the stack %s in %s: %w", name, config.Region, err)
	}
	outputs, parameters := map[string]string{}, map[string]string{}
	for _, found := range out.Stacks {
		for _, output := range found.Outputs {
			outputs[aws.ToString(output.OutputKey)] = aws.ToString(output.OutputValue)
		}
		for _, parameter := range found.Parameters {
			parameters[aws.ToString(parameter.ParameterKey)] = aws.ToString(parameter.ParameterValue)
		}
	}
	s := Stack{
		AWS: config, Name: name, Table: outputs["TableName"], DataBucket: outputs["DataBucketName"], KeysPath: outputs["KeysPath"],
		DocumentsBucket: outputs["DocumentsBucketName"], DocumentsPrefix: outputs["DocumentsPrefix"], AlertTopic: outputs["AlertTopicArn"],
		DigestTopic: outputs["DigestTopicArn"], ReportBaseURL: cmp.Or(strings.TrimSuffix(outputs["ReportsUrl"], "/"), parameters["ReportBaseUrl"]),
	}
	if s.Table == "" || s.DataBucket == "" || s.DocumentsBucket == "" {
		return Stack{}, fmt.Errorf("%s is not a Tidegate stack, or has not finished deploying: its outputs do not name a table and two buckets", name)
	}
	return s, nil
}
