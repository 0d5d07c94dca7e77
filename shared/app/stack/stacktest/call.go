package stacktest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// Call names one request.
type Call struct {
	Service   string // dynamodb, s3, ssm, sns, logs or cloudformation
	Operation string // as the API names it: PutItem, HeadObject
	// Resource is a table, "bucket/key", "bucket/prefix" for a listing, a bucket, parameter names joined by commas,
	// a topic's ARN, a log group or a stack.
	Resource string
}

// Fail answers with an error, in the form that the call's service uses.
func (c Call) Fail(w http.ResponseWriter, status int, code, message string) {
	type detail struct{ Code, Message string }
	switch c.Service {
	case "dynamodb", "ssm", "logs":
		writeJSON(w, status, map[string]string{"__type": code, "message": message})
	case "s3":
		if strings.HasPrefix(c.Operation, "Head") {
			w.WriteHeader(status)
		} else {
			writeXML(w, status, "Error", detail{code, message})
		}
	default:
		writeXML(w, status, "ErrorResponse", struct{ Error detail }{detail{code, message}})
	}
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/x-amz-json-1.1")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the client has gone
}

func writeXML(w http.ResponseWriter, status int, root string, body any) {
	w.Header().Set("Content-Type", "text/xml")
	w.WriteHeader(status)
	_ = xml.NewEncoder(w).EncodeElement(body, xml.StartElement{Name: xml.Name{Local: root}}) // likewise
}

var signedService = regexp.MustCompile(`/([^/]+)/aws4_request`)

// Identify names a request, and leaves its body to be read again.
func Identify(r *http.Request) (Call, error) {
	// Of the requests that have no Authorization header, only S3's presigned ones are valid.
	scope := signedService.FindStringSubmatch(r.Header.Get("Authorization"))
	if scope == nil || scope[1] == "s3" {
		return identifyS3(r), nil
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return Call{}, err
	}
	r.Body = io.NopCloser(bytes.NewReader(body))

	if _, operation, ok := strings.Cut(r.Header.Get("X-Amz-Target"), "."); ok {
		resource, err := jsonResource(body)
		return Call{scope[1], operation, resource}, err
	}
	form, err := url.ParseQuery(string(body))
	if err == nil && !form.Has("Action") {
		err = errors.New("the request names no operation")
	}
	return Call{scope[1], form.Get("Action"), cmp.Or(form.Get("TopicArn"), form.Get("StackName"))}, err
}

func jsonResource(body []byte) (string, error) {
	var input struct {
		TableName, Name, LogGroupName string
		Names                         []string
		TransactItems                 []map[string]struct{ TableName string }
	}
	err := json.Unmarshal(body, &input)
	for _, item := range input.TransactItems {
		for _, action := range item {
			input.TableName = action.TableName
		}
	}
	return cmp.Or(input.TableName, input.Name, input.LogGroupName, strings.Join(input.Names, ",")), err
}

func identifyS3(r *http.Request) Call {
	bucket, key, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	verb, query := r.Method[:1]+strings.ToLower(r.Method[1:]), r.URL.Query()
	switch {
	case key != "":
		return Call{"s3", cmp.Or(query.Get("x-id"), verb+"Object"), bucket + "/" + key}
	case query.Has("list-type"):
		return Call{"s3", "ListObjectsV2", bucket + "/" + query.Get("prefix")}
	case query.Has("versions"):
		return Call{"s3", "ListObjectVersions", bucket + "/" + query.Get("prefix")}
	case query.Has("notification"):
		return Call{"s3", verb + "BucketNotificationConfiguration", bucket}
	default:
		return Call{"s3", verb + "Bucket", bucket}
	}
}
