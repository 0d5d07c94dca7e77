"""Print a template as CloudFormation would deploy it: python .ci/expand.py STACK [PARAMETER=VALUE ...] <template.yaml

The SAM transform is applied offline, rules are enforced, conditions are decided, and references become made-up names
and ARNs.
"""

import json
import re
import sys

from samtranslator.parser.parser import Parser
from samtranslator.translator.translator import Translator
from samtranslator.yaml_helper import yaml_parse
import boto3

REGION, ACCOUNT = "us-east-1", "123456789012"  # moto's account
ARNS = {
    "AWS::CloudWatch::Alarm": "cloudwatch:{place}:alarm:{name}",
    "AWS::Cognito::UserPool": "cognito-idp:{place}:userpool/{name}",
    "AWS::DynamoDB::Table": "dynamodb:{place}:table/{name}",
    "AWS::Events::Rule": "events:{place}:rule/{name}",
    "AWS::IAM::Role": "iam::{account}:role/{name}",
    "AWS::Lambda::Function": "lambda:{place}:function:{name}",
    "AWS::Logs::LogGroup": "logs:{place}:log-group:{name}:*",
    "AWS::S3::Bucket": "s3:::{name}",
    "AWS::SNS::Topic": "sns:{place}:{name}",
    "AWS::SQS::Queue": "sqs:{place}:{name}",
}

stack, overrides = sys.argv[1], dict(pair.split("=", 1) for pair in sys.argv[2:])
source = yaml_parse(sys.stdin.read())
for resource in source["Resources"].values():
    if "CodeUri" in resource["Properties"]:  # what `sam deploy` does
        resource["Properties"]["CodeUri"] = "s3://code/" + resource["Properties"]["CodeUri"]
template = Translator({}, Parser(), boto_session=boto3.Session(region_name=REGION)).translate(source, {})

values = {"AWS::StackName": stack, "AWS::Region": REGION, "AWS::AccountId": ACCOUNT, "AWS::Partition": "aws"}
values["AWS::StackId"] = f"arn:aws:cloudformation:{REGION}:{ACCOUNT}:stack/{stack}/5b2f6c40-91ae-11f0-8de9-0affd3a1c2b7"
values["AWS::URLSuffix"], values["AWS::NoValue"] = "amazonaws.com", None
for name, parameter in template["Parameters"].items():
    value = overrides.pop(name, str(parameter["Default"]))
    if not re.fullmatch(parameter.get("AllowedPattern", ".*"), value):
        sys.exit(f"{name} {parameter['ConstraintDescription']}")
    values[name] = int(value) if parameter["Type"] == "Number" else value
    if values[name] not in parameter.get("AllowedValues", [values[name]]):
        sys.exit(f"{name} must be one of {parameter['AllowedValues']}")
    if "MinValue" in parameter and values[name] < parameter["MinValue"]:
        sys.exit(f"{name} must be at least {parameter['MinValue']}")
if overrides:
    sys.exit(f"no such parameter: {', '.join(overrides)}")


def holds(condition):
    return resolve(template["Conditions"][condition])


def existing(section):
    return {name: part for name, part in template[section].items() if "Condition" not in part or holds(part["Condition"])}


def refer(logical, attribute=None):
    if logical in values:
        return values[logical]
    kind, name = existing("Resources")[logical]["Type"], f"{stack}-{logical}".lower()
    if attribute == "Arn" or kind == "AWS::SNS::Topic":
        return "arn:aws:" + ARNS[kind].format(place=f"{REGION}:{ACCOUNT}", account=ACCOUNT, name=name)
    return name


def resolve(node):
    match node:
        case {"Ref": logical}:
            return refer(logical)
        case {"Fn::GetAtt": [logical, attribute]}:
            return refer(logical, attribute)
        case {"Fn::If": [condition, then, otherwise]}:
            return resolve(then if holds(condition) else otherwise)
        case {"Fn::Equals": [a, b]}:
            return str(resolve(a)) == str(resolve(b))
        case {"Fn::And": conditions}:
            return all(resolve(conditions))
        case {"Fn::Or": conditions}:
            return any(resolve(conditions))
        case {"Condition": condition} if len(node) == 1:
            return holds(condition)
        case {"Fn::Not": [a]}:
            return not resolve(a)
        case {"Fn::Select": [index, items]}:
            return resolve(items)[index]
        case {"Fn::Split": [separator, text]}:
            return resolve(text).split(separator)
        case {"Fn::Sub": str(text)}:
            return resolve({"Fn::Sub": [text, {}]})
        case {"Fn::Sub": [text, own]}:
            return re.sub(r"\$\{(.+?)\}", lambda m: resolve(own[m[1]]) if m[1] in own else refer(*m[1].split(".")), text)
        case dict():
            return {key: found for key, value in node.items() if (found := resolve(value)) is not None}
        case list():
            return [found for item in node if (found := resolve(item)) is not None]
    return node


for rule in template["Rules"].values():
    for assertion in rule["Assertions"]:
        if resolve(rule.get("RuleCondition", True)) and not resolve(assertion["Assert"]):
            sys.exit(assertion["AssertDescription"])

json.dump({section: resolve(existing(section)) for section in ("Resources", "Outputs")}, sys.stdout, indent=1)
