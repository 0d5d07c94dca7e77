//go:build e2e

package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"tidegate/shared/engine/metrics"
)

// matches returns the first group of each match in a file.
func matches(t *testing.T, file, pattern string) (found []string) {
	source, err := os.ReadFile(file)
	require.NoError(t, err)
	for _, m := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(source), -1) {
		found = append(found, m[1])
	}
	return found
}

// cfn-lint finds dependency cycles.
func TestNewAccountCanHoldTwoStacks(t *testing.T) {
	e := expand(t, "tg")
	require.Len(t, e.all("AWS::Lambda::Function"), 3)
	for name, r := range e.Resources {
		require.Nil(t, r.Properties.ReservedConcurrentExecutions, name)
		require.Empty(t, r.Properties.Name, "%s would have the same name in a second stack", name)
	}
}

func TestEnvironmentIsWhatTheCodeReads(t *testing.T) {
	e, set := expand(t, "tg"), map[string]string{}
	for _, function := range functions {
		maps.Copy(set, e.of(function).Environment.Variables)
	}
	require.ElementsMatch(t, matches(t, "../shared/app/stack/stack.go", `"(TIDEGATE_\w+)"`), slices.Collect(maps.Keys(set)))
	require.Subset(t, slices.Collect(maps.Keys(e.Outputs)), matches(t, "../shared/app/stack/find.go", `outputs\["(\w+)"\]`))
}

func TestSchedulesSendWhatTheFunctionsExpect(t *testing.T) {
	e := expand(t, "tg", "ScanTime=2:30", "ScanTimeZone=America/New_York")
	var schedules []string
	for _, r := range e.all("AWS::Scheduler::Schedule") {
		p := r.Properties
		_, function, _ := strings.Cut(p.Target.Arn, ":tg-")
		schedules = append(schedules, strings.Join([]string{function, p.ScheduleExpression, p.ScheduleExpressionTimezone, p.Target.Input}, " | "))
	}
	require.ElementsMatch(t, []string{
		"submit | rate(1 minute) |  | {}", "poll | rate(1 minute) |  | {}", "report | rate(5 minutes) |  | {}",
		`submit | cron(30 2 * * ? *) | America/New_York | {"scan": "<aws.scheduler.scheduled-time>"}`,
	}, schedules)
	require.Equal(t, "America/New_York", e.of("Submit").Environment.Variables["TIDEGATE_SCAN_ZONE"])
	require.Equal(t, "UTC", expand(t, "tg").of("SubmitNightly").ScheduleExpressionTimezone)

	require.Equal(t, []string{"ReportBatchItemFailures"}, e.of("SubmitUploads").FunctionResponseTypes)
	require.Greater(t, e.of("Uploads").VisibilityTimeout, e.of("Submit").Timeout)
}

func TestDataIsPrivateEncryptedAndRetained(t *testing.T) {
	const key = "arn:aws:kms:" + place + ":key/0f5c2a9e"
	e := expand(t, "tg", "KmsKeyArn="+key)
	for _, name := range []string{"Table", "DataBucket", "DocumentsBucket", "DataBucketPolicy", "DocumentsBucketPolicy"} {
		require.Equal(t, "Retain Retain", e.Resources[name].DeletionPolicy+" "+e.Resources[name].UpdateReplacePolicy, name)
	}
	for name, bucket := range e.all("AWS::S3::Bucket") {
		require.Equal(t, []bool{true, true, true, true}, slices.Collect(maps.Values(bucket.Properties.PublicAccessBlockConfiguration)))
		require.Contains(t, string(bucket.Properties.BucketEncryption), key)
		arn := "arn:aws:s3:::" + e.output(name+"Name")
		require.Equal(t, []statement{{"Deny", list{"s3:*"}, list{arn, arn + "/*"}, map[string]map[string]list{"Bool": {"aws:SecureTransport": {"false"}}}}},
			e.of(name+"Policy").PolicyDocument.Statement)
	}
	require.Equal(t, list{key}, e.of("KmsPolicy").PolicyDocument.Statement[0].Resource)

	table := e.of("Table")
	require.True(t, table.PointInTimeRecoverySpecification.PointInTimeRecoveryEnabled)
	require.True(t, table.TimeToLiveSpecification.Enabled)
	require.NotEmpty(t, matches(t, "../shared/store/table/dynamo/dynamo.go", `"(`+table.TimeToLiveSpecification.AttributeName+`)"`))
	for _, function := range functions {
		require.Equal(t, strings.ToLower("tg-"+function+"Logs"), e.of(function).LoggingConfig.LogGroup)
		require.Positive(t, e.of(function+"Logs").RetentionInDays)
	}
}

func TestEveryMetricIsWatchedAndEveryAlarmExplained(t *testing.T) {
	e := expand(t, "tg", "AlertEmail=ops@example.org", "DigestEmail=web@example.org")
	require.Equal(t, e.output("AlertTopicArn"), e.of("AlertSubscription").TopicArn)
	require.Equal(t, e.output("DigestTopicArn"), e.of("DigestSubscription").TopicArn)
	require.NotEqual(t, e.output("AlertTopicArn"), e.output("DigestTopicArn"))

	dashboard := e.of("Dashboard").DashboardBody
	require.True(t, json.Valid([]byte(dashboard)))
	var watched []string
	for _, m := range regexp.MustCompile(`\["`+metrics.Namespace+`", "(\w+)", "`+metrics.Dimension+`", "tg"\]`).FindAllStringSubmatch(dashboard, -1) {
		watched = append(watched, m[1])
	}
	explained := matches(t, "../docs/operations.md", "`(\\w+Alarm)`")
	for name, alarm := range e.all("AWS::CloudWatch::Alarm") {
		p := alarm.Properties
		require.Contains(t, explained, name)
		require.Contains(t, dashboard, strings.ToLower(name))
		require.Equal(t, []string{e.output("AlertTopicArn")}, p.AlarmActions)
		if p.Namespace == metrics.Namespace {
			require.Equal(t, []struct{ Name, Value string }{{metrics.Dimension, "tg"}}, p.Dimensions)
			watched = append(watched, p.MetricName)
		}
	}
	require.ElementsMatch(t, matches(t, "../shared/engine/metrics/metrics.go", `Name = "(\w+)"`), watched)
	require.LessOrEqual(t, len(watched), 10)
}

func TestParametersThatWouldMisleadAreRefused(t *testing.T) {
	for _, parameter := range []string{
		"DocumentsPrefix=inbox", "DocumentsPrefix=/inbox/", "DocumentsPrefix=*/", "ExistingBucket=s3://theirs", "ScanTime=3pm", "ScanTimeZone=CET+1",
	} {
		name, _, _ := strings.Cut(parameter, "=")
		_, complaint := tryExpand(t, "tg", parameter)
		require.Contains(t, complaint, name+" must be")
	}
}
