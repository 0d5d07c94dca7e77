AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Tidegate checks documents with Silvertext and websites with Silktide, within their limits.

Parameters:
  ExistingBucket:
    Type: String
    Default: ""
    AllowedPattern: ^$|^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$
    ConstraintDescription: must be a bucket's name, with no s3:// or arn in front
    Description: A bucket in this account and region that holds the documents. It is only ever read. Empty makes a new one.
  DocumentsPrefix:
    Type: String
    Default: inbox/
    AllowedPattern: ^$|^[^/*?$][^*?$]*/$
    ConstraintDescription: must be a folder such as inbox/, ending but not beginning with /, with no *, ? or $
    Description: The only folder that is read. Its text is sent to Silvertext. Empty means the whole bucket.
  KmsKeyArn:
    Type: String
    Default: ""
    AllowedPattern: ^$|^arn:[a-z-]+:kms:[a-z0-9-]+:\d{12}:key/[\w-]+$
    ConstraintDescription: must be the ARN of a key, not of an alias
    Description: Your own KMS key, if the documents or the SSM parameters use one. It then encrypts the stack's buckets too.
  ScanTime:
    Type: String
    Default: "03:00"
    AllowedPattern: ^([01]?\d|2[0-3]):[0-5]\d$
    ConstraintDescription: must be a time of the 24-hour clock, such as 03:00
    Description: When the nightly scan begins.
  ScanTimeZone:
    Type: String
    Default: UTC
    AllowedPattern: ^UTC$|^[A-Z]\w+(/[A-Z][\w+-]+)+$
    ConstraintDescription: must be UTC or a name such as Europe/London
    Description: The time zone of ScanTime.
  DigestEmail:
    Type: String
    Default: ""
    AllowedPattern: ^$|^[^@\s,;]+@[^@\s,;]+$
    ConstraintDescription: must be one email address
    Description: Who is told what each scan found. Empty subscribes nobody.
  AlertEmail:
    Type: String
    Default: ""
    AllowedPattern: ^$|^[^@\s,;]+@[^@\s,;]+$
    ConstraintDescription: must be one email address
    Description: Who is told when something needs an engineer. Empty subscribes nobody.
  ReportBaseUrl:
    Type: String
    Default: ""
    AllowedPattern: ^$|^https?://[^\s?#]+$
    ConstraintDescription: must be an address such as https://reports.example.org
    Description: Where you serve the data bucket's reports/ folder. Messages link there.
  RetainedTable:
    Type: String
    Default: ""
    Description: The table of a deleted stack, to carry on from. Empty makes a new one.
  RetainedDataBucket:
    Type: String
    Default: ""
    Description: The data bucket of that same stack. Empty makes a new one.

Rules:
  RetainedTogether:
    Assertions:
      - Assert: !Or
          - !And [!Equals [!Ref RetainedTable, ""], !Equals [!Ref RetainedDataBucket, ""]]
          - !And [!Not [!Equals [!Ref RetainedTable, ""]], !Not [!Equals [!Ref RetainedDataBucket, ""]]]
        AssertDescription: Give both RetainedTable and RetainedDataBucket, or neither. The table points into the bucket.

Conditions:
  NewDocuments: !Equals [!Ref ExistingBucket, ""]
  NewTable: !Equals [!Ref RetainedTable, ""]
  NewData: !Equals [!Ref RetainedDataBucket, ""]
  HasPrefix: !Not [!Equals [!Ref DocumentsPrefix, ""]]
  HasKmsKey: !Not [!Equals [!Ref KmsKeyArn, ""]]
  HasDigestEmail: !Not [!Equals [!Ref DigestEmail, ""]]
  HasAlertEmail: !Not [!Equals [!Ref AlertEmail, ""]]

# No function reserves concurrency: a new account has none to spare, and the limits are held by the table.
Globals:
  Function:
    Runtime: provided.al2023
    Architectures: [arm64]
    Handler: bootstrap
    Timeout: 300
    Environment:
      Variables:
        TIDEGATE_STACK: !Ref AWS::StackName
        TIDEGATE_TABLE: !If [NewTable, !Ref Table, !Ref RetainedTable]
        TIDEGATE_DATA_BUCKET: !If [NewData, !Ref DataBucket, !Ref RetainedDataBucket]
        TIDEGATE_DOCUMENTS_BUCKET: !If [NewDocuments, !Ref DocumentsBucket, !Ref ExistingBucket]
        TIDEGATE_DOCUMENTS_PREFIX: !Ref DocumentsPrefix
        TIDEGATE_KEYS_PATH: !Sub /tidegate/${AWS::StackName}

Resources:
  # Storage, all of which outlives the stack.

  Table:
    Type: AWS::DynamoDB::Table
    Condition: NewTable
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}

  # Texts are deleted by the nightly scan, which knows whether a job needs them. A rule by age could not.
  DataBucket:
    Type: AWS::S3::Bucket
    Condition: NewData
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      PublicAccessBlockConfiguration: {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - BucketKeyEnabled: true
            ServerSideEncryptionByDefault: !If [HasKmsKey, {SSEAlgorithm: "aws:kms", KMSMasterKeyID: !Ref KmsKeyArn}, {SSEAlgorithm: AES256}]

  DataBucketPolicy:
    Type: AWS::S3::BucketPolicy
    Condition: NewData
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      Bucket: !Ref DataBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt DataBucket.Arn, !Sub "${DataBucket.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}

  DocumentsBucket:
    Type: AWS::S3::Bucket
    Condition: NewDocuments
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      PublicAccessBlockConfiguration: {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - BucketKeyEnabled: true
            ServerSideEncryptionByDefault: !If [HasKmsKey, {SSEAlgorithm: "aws:kms", KMSMasterKeyID: !Ref KmsKeyArn}, {SSEAlgorithm: AES256}]
      NotificationConfiguration: {EventBridgeConfiguration: {EventBridgeEnabled: true}}
      LifecycleConfiguration:
        Rules: [{Status: Enabled, AbortIncompleteMultipartUpload: {DaysAfterInitiation: 7}}]

  DocumentsBucketPolicy:
    Type: AWS::S3::BucketPolicy
    Condition: NewDocuments
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      Bucket: !Ref DocumentsBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt DocumentsBucket.Arn, !Sub "${DocumentsBucket.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}

  # Uploads. An event that is lost on the way is made up for by the nightly scan.

  UploadsRule:
    Type: AWS::Events::Rule
    Properties:
      EventPattern:
        source: [aws.s3]
        detail-type: [Object Created, Object Deleted]
        detail:
          bucket:
            name: [!If [NewDocuments, !Ref DocumentsBucket, !Ref ExistingBucket]]
          object:
            key: [!If [HasPrefix, {prefix: !Ref DocumentsPrefix}, {exists: true}]]
      Targets: [{Id: uploads, Arn: !GetAtt Uploads.Arn}]

  Uploads:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 600
      # A file that kills submit takes its batch down three times before it is given up.
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetters.Arn, maxReceiveCount: 10}

  UploadsPolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref Uploads]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: events.amazonaws.com}
            Action: sqs:SendMessage
            Resource: !GetAtt Uploads.Arn
            Condition: {ArnEquals: {aws:SourceArn: !GetAtt UploadsRule.Arn}}

  DeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600

  # The functions. OmitName lets two stacks share a region: SAM's own name for a schedule is the same in every stack.
  # Each role can list the data bucket, or S3 would answer 403 for an object that is merely absent.

  Submit:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: go1.x}
    Properties:
      Description: Takes in uploads and walks the nightly scan.
      CodeUri: functions/submit/
      MemorySize: 1536
      Role: !GetAtt SubmitRole.Arn
      LoggingConfig: {LogFormat: JSON, LogGroup: !Ref SubmitLogs}
      Environment:
        Variables:
          TIDEGATE_SCAN_ZONE: !Ref ScanTimeZone
      Events:
        Uploads:
          Type: SQS
          Properties:
            Queue: !GetAtt Uploads.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
            # A bulk upload must leave room for poll in an account whose quota is 10.
            ScalingConfig: {MaximumConcurrency: 2}
        Minute:
          Type: ScheduleV2
          Properties:
            OmitName: true
            ScheduleExpression: rate(1 minute)
            Input: "{}"
        Nightly:
          Type: ScheduleV2
          Properties:
            OmitName: true
            ScheduleExpression: !Sub
              - cron(${minute} ${hour} * * ? *)
              - hour: !Select [0, !Split [":", !Ref ScanTime]]
                minute: !Select [1, !Split [":", !Ref ScanTime]]
            ScheduleExpressionTimezone: !Ref ScanTimeZone
            Input: '{"scan": "<aws.scheduler.scheduled-time>"}'

  SubmitLogs:
    Type: AWS::Logs::LogGroup
    Properties: {LogGroupName: !Sub "/tidegate/${AWS::StackName}/submit", RetentionInDays: 30}

  SubmitRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      Policies:
        - PolicyName: submit
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: s3:GetObject
                Resource: !Sub
                  - arn:${AWS::Partition}:s3:::${bucket}/${DocumentsPrefix}*
                  - bucket: !If [NewDocuments, !Ref DocumentsBucket, !Ref ExistingBucket]
              - Effect: Allow
                Action: s3:ListBucket
                Resource: !If [NewDocuments, !GetAtt DocumentsBucket.Arn, !Sub "arn:${AWS::Partition}:s3:::${ExistingBucket}"]
                Condition: {StringLike: {s3:prefix: !Sub "${DocumentsPrefix}*"}}
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:DeleteItem]
                Resource: !If [NewTable, !GetAtt Table.Arn, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${RetainedTable}"]
              - Effect: Allow
                Action: s3:ListBucket
                Resource: !If [NewData, !GetAtt DataBucket.Arn, !Sub "arn:${AWS::Partition}:s3:::${RetainedDataBucket}"]
              - Effect: Allow
                Action: s3:GetObject
                Resource: !If [NewData, !Sub "${DataBucket.Arn}/config/*", !Sub "arn:${AWS::Partition}:s3:::${RetainedDataBucket}/config/*"]
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject, s3:DeleteObject]
                Resource: !If [NewData, !Sub "${DataBucket.Arn}/jobs/*", !Sub "arn:${AWS::Partition}:s3:::${RetainedDataBucket}/jobs/*"]
              - Effect: Allow
                Action: ssm:GetParameter
                Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/tidegate/${AWS::StackName}/*
              - Effect: Allow
                Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
                Resource: !GetAtt Uploads.Arn
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt SubmitLogs.Arn

  Poll:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: go1.x}
    Properties:
      Description: Drives what is in flight, and refills a slot the moment it frees.
      CodeUri: functions/poll/
      MemorySize: 128
      Role: !GetAtt PollRole.Arn
      LoggingConfig: {LogFormat: JSON, LogGroup: !Ref PollLogs}
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60} # the next tick is the retry
      Events:
        Minute:
          Type: ScheduleV2
          Properties:
            OmitName: true
            ScheduleExpression: rate(1 minute)
            Input: "{}"

  PollLogs:
    Type: AWS::Logs::LogGroup
    Properties: {LogGroupName: !Sub "/tidegate/${AWS::StackName}/poll", RetentionInDays: 30}

  PollRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      Policies:
        - PolicyName: poll
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:DeleteItem]
                Resource: !If [NewTable, !GetAtt Table.Arn, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${RetainedTable}"]
              - Effect: Allow
                Action: s3:ListBucket
                Resource: !If [NewData, !GetAtt DataBucket.Arn, !Sub "arn:${AWS::Partition}:s3:::${RetainedDataBucket}"]
              - Effect: Allow
                Action: s3:GetObject
                Resource: !If [NewData, !Sub "${DataBucket.Arn}/config/*", !Sub "arn:${AWS::Partition}:s3:::${RetainedDataBucket}/config/*"]
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource: !If [NewData, !Sub "${DataBucket.Arn}/jobs/*", !Sub "arn:${AWS::Partition}:s3:::${RetainedDataBucket}/jobs/*"]
              - Effect: Allow
                Action: ssm:GetParameter
                Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/tidegate/${AWS::StackName}/*
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt PollLogs.Arn

  Report:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: go1.x}
    Properties:
      Description: Refreshes the reports and sends the digest.
      CodeUri: functions/report/
      MemorySize: 512
      Timeout: 280 # its lease ends before the next tick
      EphemeralStorage: {Size: 2048} # a report is written here before it is uploaded
      Role: !GetAtt ReportRole.Arn
      LoggingConfig: {LogFormat: JSON, LogGroup: !Ref ReportLogs}
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 240}
      Environment:
        Variables:
          TIDEGATE_DIGEST_TOPIC: !Ref Digests
          TIDEGATE_REPORT_BASE_URL: !Ref ReportBaseUrl
      Events:
        FiveMinutes:
          Type: ScheduleV2
          Properties:
            OmitName: true
            ScheduleExpression: rate(5 minutes)
            Input: "{}"

  ReportLogs:
    Type: AWS::Logs::LogGroup
    Properties: {LogGroupName: !Sub "/tidegate/${AWS::StackName}/report", RetentionInDays: 30}

  ReportRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      Policies:
        - PolicyName: report
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:DeleteItem]
                Resource: !If [NewTable, !GetAtt Table.Arn, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${RetainedTable}"]
              - Effect: Allow
                Action: s3:ListBucket
                Resource: !If [NewData, !GetAtt DataBucket.Arn, !Sub "arn:${AWS::Partition}:s3:::${RetainedDataBucket}"]
              - Effect: Allow
                Action: s3:GetObject
                Resource:
                  - !If [NewData, !Sub "${DataBucket.Arn}/config/*", !Sub "arn:${AWS::Partition}:s3:::${RetainedDataBucket}/config/*"]
                  - !If [NewData, !Sub "${DataBucket.Arn}/jobs/*", !Sub "arn:${AWS::Partition}:s3:::${RetainedDataBucket}/jobs/*"]
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource: !If [NewData, !Sub "${DataBucket.Arn}/index/*", !Sub "arn:${AWS::Partition}:s3:::${RetainedDataBucket}/index/*"]
              - Effect: Allow
                Action: [s3:PutObject, s3:DeleteObject]
                Resource: !If [NewData, !Sub "${DataBucket.Arn}/reports/*", !Sub "arn:${AWS::Partition}:s3:::${RetainedDataBucket}/reports/*"]
              - Effect: Allow
                Action: sns:Publish
                Resource: !Ref Digests
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt ReportLogs.Arn

  KmsPolicy:
    Type: AWS::IAM::Policy
    Condition: HasKmsKey
    Properties:
      PolicyName: kms
      Roles: [!Ref SubmitRole, !Ref PollRole, !Ref ReportRole]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [kms:Decrypt, kms:GenerateDataKey]
            Resource: !Ref KmsKeyArn
            Condition:
              StringEquals:
                kms:ViaService: [!Sub "s3.${AWS::Region}.amazonaws.com", !Sub "ssm.${AWS::Region}.amazonaws.com"]

  # Messages.

  Digests:
    Type: AWS::SNS::Topic
    Properties:
      DisplayName: Tidegate
      KmsMasterKeyId: alias/aws/sns

  DigestSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasDigestEmail
    Properties: {TopicArn: !Ref Digests, Protocol: email, Endpoint: !Ref DigestEmail}

  # Not encrypted: an alarm cannot publish under the AWS-managed key, and it quotes no document.
  Alerts:
    Type: AWS::SNS::Topic
    Properties:
      DisplayName: Tidegate alerts

  AlertSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasAlertEmail
    Properties: {TopicArn: !Ref Alerts, Protocol: email, Endpoint: !Ref AlertEmail}

  # Alarms. docs/operations.md says what to do about each.

  DeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An upload could not be taken in after ten tries. The submit function's log says why.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt DeadLetters.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alerts]

  SubmitErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The submit function keeps failing. Its log says why.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref Submit}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 6
      DatapointsToAlarm: 2
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alerts]

  PollErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The poll function keeps failing. Its log says why.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref Poll}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 6
      DatapointsToAlarm: 2
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alerts]

  ReportErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The report function keeps failing, so reports are out of date. Its log says why.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref Report}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 6
      DatapointsToAlarm: 2
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alerts]

  HaltedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: !Sub A vendor is halted, and its work is kept. Run `tidegate status --stack ${AWS::StackName}`.
      Namespace: Tidegate
      MetricName: Halted
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: ignore
      AlarmActions: [!Ref Alerts]

  StalledAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: !Sub >-
        For 30 minutes work has waited with no progress and no limit to explain it, or poll has not run.
        Run `tidegate status --stack ${AWS::StackName}`.
      Namespace: Tidegate
      MetricName: Stalled
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Minimum
      Period: 300
      EvaluationPeriods: 6
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: breaching
      AlarmActions: [!Ref Alerts]

  MissedScanAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: !Sub >-
        No scan has been walked for 30 hours, or submit's minute schedule has stopped.
        Run `tidegate status --stack ${AWS::StackName}`.
      Namespace: Tidegate
      MetricName: ScanAgeHours
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Minimum
      Period: 900
      EvaluationPeriods: 2
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 30
      TreatMissingData: breaching
      AlarmActions: [!Ref Alerts]

  ConfigBrokenAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: !Sub The configuration is not valid, so nothing new starts. Run `tidegate doctor --stack ${AWS::StackName}`.
      Namespace: Tidegate
      MetricName: ConfigBroken
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alerts]

  AccessDeniedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: S3 refused a function access, perhaps for want of KmsKeyArn. The submit function's log names the object.
      Namespace: Tidegate
      MetricName: AccessDenied
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 3600
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alerts]

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Properties:
      DashboardName: !Sub ${AWS::StackName}-${AWS::Region}
      DashboardBody: !Sub |
        {"widgets": [
          {"type": "alarm", "width": 24, "height": 4, "properties": {"title": "Alarms", "alarms": [
            "${HaltedAlarm.Arn}", "${StalledAlarm.Arn}", "${MissedScanAlarm.Arn}", "${ConfigBrokenAlarm.Arn}", "${AccessDeniedAlarm.Arn}",
            "${DeadLettersAlarm.Arn}", "${SubmitErrorsAlarm.Arn}", "${PollErrorsAlarm.Arn}", "${ReportErrorsAlarm.Arn}"]}},
          {"type": "metric", "width": 12, "properties": {"title": "Jobs, and refusals by a vendor", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
            ["Tidegate", "Started", "Stack", "${AWS::StackName}"],
            ["Tidegate", "Finished", "Stack", "${AWS::StackName}"],
            ["Tidegate", "Throttled", "Stack", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 12, "properties": {"title": "In flight", "region": "${AWS::Region}", "stat": "Maximum", "metrics": [
            ["Tidegate", "InFlight", "Stack", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 12, "properties": {"title": "Uploads waiting", "region": "${AWS::Region}", "stat": "Maximum", "metrics": [
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${Uploads.QueueName}", {"label": "To be read"}],
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${DeadLetters.QueueName}", {"label": "Dead letters"}]]}},
          {"type": "metric", "width": 12, "properties": {"title": "Function errors", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
            ["AWS/Lambda", "Errors", "FunctionName", "${Submit}", {"label": "submit"}],
            ["AWS/Lambda", "Errors", "FunctionName", "${Poll}", {"label": "poll"}],
            ["AWS/Lambda", "Errors", "FunctionName", "${Report}", {"label": "report"}]]}}]}

# `tidegate --stack` finds a stack's parts through the first five.
Outputs:
  TableName:
    Value: !If [NewTable, !Ref Table, !Ref RetainedTable]
  DataBucketName:
    Description: Holds the configuration, texts, results and reports.
    Value: !If [NewData, !Ref DataBucket, !Ref RetainedDataBucket]
  DocumentsBucketName:
    Description: Upload documents here, under DocumentsPrefix.
    Value: !If [NewDocuments, !Ref DocumentsBucket, !Ref ExistingBucket]
  DocumentsPrefix:
    Condition: HasPrefix
    Value: !Ref DocumentsPrefix
  KeysPath:
    Description: Store SILVERTEXT_API_KEY, SILKTIDE_API_KEY and SILKTIDE_CMS_KEY under this SSM path, as SecureString parameters.
    Value: !Sub /tidegate/${AWS::StackName}
  DigestTopicArn:
    Value: !Ref Digests
  AlertTopicArn:
    Value: !Ref Alerts
  DeadLettersArn:
    Value: !GetAtt DeadLetters.Arn
  DashboardUrl:
    Value: !Sub https://console.aws.amazon.com/cloudwatch/home?region=${AWS::Region}#dashboards/dashboard/${Dashboard}
