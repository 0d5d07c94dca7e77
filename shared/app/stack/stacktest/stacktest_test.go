package stacktest_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	snstypes "github.com/aws/aws-sdk-go-v2/service/sns/types"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	ssmtypes "github.com/aws/aws-sdk-go-v2/service/ssm/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidegate/shared/app/stack/stacktest"
)

func TestParametersChangeInVirtualTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		account := stacktest.New(t)
		client := ssm.NewFromConfig(account.Config())
		account.SetParameter("/key", "old")
		time.Sleep(time.Hour)
		account.SetParameter("/key", "new")

		input := &ssm.GetParameterInput{Name: aws.String("/key"), WithDecryption: aws.Bool(true)}
		one, err := client.GetParameter(t.Context(), input)
		require.NoError(t, err)
		assert.Equal(t, "new", *one.Parameter.Value)
		assert.WithinDuration(t, time.Now(), *one.Parameter.LastModifiedDate, 0)

		encrypted, err := client.GetParameters(t.Context(), &ssm.GetParametersInput{Names: []string{"/key", "/other"}})
		require.NoError(t, err)
		require.Len(t, encrypted.Parameters, 1)
		assert.NotEqual(t, "new", *encrypted.Parameters[0].Value)
		assert.Equal(t, []string{"/other"}, encrypted.InvalidParameters)

		account.DeleteParameter("/key")
		_, err = client.GetParameter(t.Context(), input)
		assert.ErrorAs(t, err, new(*ssmtypes.ParameterNotFound))
	})
}

func TestPublishKeepsTheLimitsOfSNS(t *testing.T) {
	account := stacktest.New(t)
	client := sns.NewFromConfig(account.Config())
	publish := func(m stacktest.Message) error {
		_, err := client.Publish(t.Context(), &sns.PublishInput{TopicArn: &m.Topic, Subject: &m.Subject, Message: &m.Message})
		return err
	}
	largest := stacktest.Message{Topic: "topic", Subject: strings.Repeat("語", 99), Message: strings.Repeat("x", 256<<10)}
	require.NoError(t, publish(largest))

	for _, m := range []stacktest.Message{
		{Topic: "topic", Subject: largest.Subject + "a", Message: "m"},
		{Topic: "topic", Subject: "two\nlines", Message: "m"},
		{Topic: "topic", Subject: "", Message: "m"},
		{Topic: "topic", Subject: "s", Message: largest.Message + "x"},
		{Topic: "topic", Subject: "s", Message: ""},
		{Topic: "", Subject: "s", Message: "m"},
	} {
		assert.ErrorAs(t, publish(m), new(*snstypes.InvalidParameterException))
	}
	assert.Equal(t, []stacktest.Message{largest}, account.Published())
}

func TestEventBridgeCanBeTurnedOff(t *testing.T) {
	account := stacktest.New(t)
	for _, on := range []bool{false, true} {
		account.SetEventBridge(on)
		out, err := s3.NewFromConfig(account.Config()).GetBucketNotificationConfiguration(t.Context(),
			&s3.GetBucketNotificationConfigurationInput{Bucket: aws.String(stacktest.DocumentsBucket)})
		require.NoError(t, err)
		assert.Equal(t, on, out.EventBridgeConfiguration != nil)
	}
}

func TestStackIsDescribedOnceSet(t *testing.T) {
	account := stacktest.New(t)
	client, input := cloudformation.NewFromConfig(account.Config()), &cloudformation.DescribeStacksInput{StackName: aws.String("live")}
	_, err := client.DescribeStacks(t.Context(), input)
	assert.ErrorContains(t, err, "ValidationError: Stack with id live does not exist")

	account.SetStack("live", map[string]string{"Table": "a&b"})
	out, err := client.DescribeStacks(t.Context(), input)
	require.NoError(t, err)
	require.Len(t, out.Stacks, 1)
	require.Len(t, out.Stacks[0].Outputs, 1)
	assert.Equal(t, "Table", *out.Stacks[0].Outputs[0].OutputKey)
	assert.Equal(t, "a&b", *out.Stacks[0].Outputs[0].OutputValue)
}

func TestCallsOverASocketAreNamedAndIntercepted(t *testing.T) {
	account := stacktest.New(t)
	server := httptest.NewServer(account)
	defer server.Close()
	config := stacktest.ConfigAt(server.URL)
	account.Intercept(func(call stacktest.Call, w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		call.Fail(w, http.StatusForbidden, "AccessDenied", "not this role")
	})

	_, err := s3.NewFromConfig(config).GetObject(t.Context(), &s3.GetObjectInput{Bucket: aws.String("data"), Key: aws.String("a b/c")})
	assert.ErrorContains(t, err, "not this role")
	_, err = ssm.NewFromConfig(config).GetParameter(t.Context(), &ssm.GetParameterInput{Name: aws.String("/key")})
	assert.ErrorContains(t, err, "not this role")
	_, err = sns.NewFromConfig(config).Publish(t.Context(), &sns.PublishInput{TopicArn: aws.String("topic"), Message: aws.String("m")})
	assert.ErrorContains(t, err, "not this role")

	assert.Empty(t, account.Published())
	assert.Equal(t, []stacktest.Call{
		{Service: "s3", Operation: "GetObject", Resource: "data/a b/c"},
		{Service: "ssm", Operation: "GetParameter", Resource: "/key"},
		{Service: "sns", Operation: "Publish", Resource: "topic"},
	}, account.Calls())
}
