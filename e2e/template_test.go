//go:build e2e

package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tidegate/shared/app/metrics"
	"tidegate/shared/report/publish"
)

const key = "arn:aws:kms:" + place + ":key/0f5c2a9e"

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
	e, set := expand(t, "tg", "ReportLogin=true"), map[string]string{}
	for _, function := range e.all("AWS::Lambda::Function") {
		maps.Copy(set, function.Properties.Environment.Variables)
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
	require.GreaterOrEqual(t, e.of("Uploads").VisibilityTimeout, 6*e.of("Submit").Timeout)
}

func TestDataIsPrivateEncryptedAndRetained(t *testing.T) {
	e := expand(t, "tg", "KmsKeyArn="+key)
	for _, name := range []string{"Table", "DataBucket", "DocumentsBucket", "DataBucketPolicy", "DocumentsBucketPolicy"} {
		require.Equal(t, "RetainExceptOnCreate Retain", e.Resources[name].DeletionPolicy+" "+e.Resources[name].UpdateReplacePolicy, name)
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
	require.ElementsMatch(t, matches(t, "../shared/app/metrics/metrics.go", `Name = "(\w+)"`), watched)
	require.LessOrEqual(t, len(watched), 10)
}

func TestParametersThatWouldMisleadAreRefused(t *testing.T) {
	for _, parameter := range []string{
		"DocumentsPrefix=inbox", "DocumentsPrefix=/inbox/", "DocumentsPrefix=*/", "ExistingBucket=s3://theirs", "ScanTime=3pm", "ScanTimeZone=CET+1",
		"SubmitMemory=256", "LogRetentionDays=45", "PermissionsBoundary=boundary", "ReportLogin=yes",
	} {
		name, _, _ := strings.Cut(parameter, "=")
		_, complaint := tryExpand(t, templateFile, "tg", parameter)
		require.Contains(t, complaint, name+" must be")
	}
	for parameters, want := range map[string]string{
		"FirstReaderEmail=a@example.org":                               "needs ReportLogin",
		"ReportLogin=true ReportBaseUrl=https://example.org":           "not both",
		"KmsKeyScope=everything":                                       "needs KmsKeyArn",
		"RetainedTable=t":                                              "or neither",
		"RetainedTable=t RetainedDataBucket=b SnapshotRetentionDays=9": "cannot change a retained bucket",
	} {
		_, complaint := tryExpand(t, templateFile, "tg", strings.Fields(parameters)...)
		require.Contains(t, complaint, want)
	}
}

func TestSlashMeansTheWholeBucket(t *testing.T) {
	e := expand(t, "tg", "DocumentsPrefix=/")
	require.Equal(t, expand(t, "tg", "DocumentsPrefix="), e)
	require.JSONEq(t, `{"source": ["aws.s3"], "detail-type": ["Object Created", "Object Deleted"],
		"detail": {"bucket": {"name": ["tg-documentsbucket"]}}}`, string(e.of("UploadsRule").EventPattern))
	require.True(t, allowed(e.grants(t, "Submit"), access{action: "s3:GetObject", resource: "arn:aws:s3:::tg-documentsbucket/a.md"}))
}

func TestOrganisationsRulesReachEveryPart(t *testing.T) {
	const boundary = "arn:aws:iam::123456789012:policy/boundary"
	e := expand(t, "tg", "ReportLogin=true", "PermissionsBoundary="+boundary, "LogRetentionDays=400", "KmsKeyArn="+key, "KmsKeyScope=everything",
		"SubmitMemory=512")
	require.Len(t, e.all("AWS::IAM::Role"), len(e.all("AWS::Lambda::Function"))+len(e.all("AWS::Scheduler::Schedule")))
	for name, r := range e.Resources {
		p := r.Properties
		switch r.Type {
		case "AWS::IAM::Role":
			require.Equal(t, boundary, p.PermissionsBoundary, name)
		case "AWS::Logs::LogGroup":
			require.Equal(t, 400, p.RetentionInDays, name)
			require.Equal(t, key, p.KmsKeyID, name)
		case "AWS::SQS::Queue", "AWS::SNS::Topic":
			require.Equal(t, key, p.KmsMasterKeyID, name)
			require.False(t, p.SqsManagedSseEnabled, name)
		case "AWS::DynamoDB::Table":
			require.Equal(t, key, p.SSESpecification.KMSMasterKeyID)
		case "AWS::Lambda::Function":
			require.LessOrEqual(t, p.MemorySize, 512, name)
			require.Contains(t, e.of("KmsPolicy").Roles, path.Base(p.Role))
		}
	}
	for _, service := range []string{"s3", "ssm", "dynamodb", "logs", "sns", "sqs"} {
		require.Contains(t, e.of("KmsPolicy").PolicyDocument.Statement[0].Condition["StringEquals"]["kms:ViaService"], service+".us-east-1.amazonaws.com")
	}
}

func TestOnlySnapshotsExpire(t *testing.T) {
	rules := expand(t, "tg", "SnapshotRetentionDays=90").of("DataBucket").LifecycleConfiguration.Rules
	require.Len(t, rules, 1)
	require.Equal(t, 90, rules[0].ExpirationInDays)
	require.Regexp(t, "^"+rules[0].Prefix, publish.ReportsFolder+time.Now().Format(time.DateOnly))
	require.NotRegexp(t, "^"+rules[0].Prefix, publish.LatestFolder)
}

func TestTrackedSettingsHoldNoParameters(t *testing.T) {
	require.Empty(t, matches(t, "../samconfig.toml", `(?m)^\s*(parameter_overrides)`))
}
