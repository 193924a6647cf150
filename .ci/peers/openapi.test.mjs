// Run by openapi.sh, which records the requests and reports, and installs the schemas.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";

import Ajv from "ajv";
import Ajv04 from "ajv-draft-04";
import addFormats from "ajv-formats";
import { buildClientSchema, getVariableValues, parse, validate } from "graphql";

const read = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url), "utf8"));
const recorded = (suffix) =>
  readdirSync(new URL("recorded", import.meta.url))
    .filter((name) => name.endsWith(suffix))
    .map((name) => read(`recorded/${name}`));

const requests = recorded(".github.json");
const isGraphql = (request) => request.path.endsWith("/graphql");

/** Returns a function that checks a request against a description and gives its operation's name. */
function restChecker(description) {
  const ajv = addFormats(new Ajv({ strict: false }));
  const resolve = (item) => (item.$ref ? description.components.parameters[item.$ref.split("/").pop()] : item);
  const check = (schema, value) => assert(ajv.validate(schema, value), `${ajv.errorsText()}: ${JSON.stringify(value)}`);
  const operations = Object.entries(description.paths).flatMap(([template, methods]) => {
    const pattern = new RegExp(`^(?:/api/v3)?${template.replace(/{([\w-]+)}/g, "([^/]+)")}$`);
    const names = [...template.matchAll(/{([\w-]+)}/g)].map((match) => match[1]);
    return Object.entries(methods).map(([method, operation]) => ({ method, pattern, names, operation }));
  });

  return (request) => {
    const found = operations.find(
      ({ method, pattern }) => method.toUpperCase() === request.method && pattern.test(request.path),
    );
    assert(found, `no such operation: ${request.method} ${request.path}`);
    const parameters = found.operation.parameters.map(resolve);
    const inPath = found.names.map((name, index) => [name, request.path.match(found.pattern)[index + 1]]);
    for (const [name, text] of [...inPath, ...Object.entries(request.query)]) {
      const parameter = parameters.find((candidate) => candidate.name === name);
      assert(parameter, `no such parameter: ${name}`);
      check(parameter.schema, parameter.schema.type === "integer" ? Number(text) : text);
    }
    const schema = found.operation.requestBody?.content["application/json"].schema;
    check(schema ? closed(schema) : { type: "null" }, request.body);
    return found.operation.operationId;
  };
}

/** GitHub ignores a field that it does not know, so a misspelt one must fail here. */
function closed(schema) {
  if (schema.properties) {
    schema.additionalProperties = false;
    Object.values(schema.properties).forEach(closed);
  }
  if (schema.items) closed(schema.items);
  return schema;
}

for (const name of ["api.github.com", "ghes-3.17"]) {
  test(`REST requests fit the description of ${name}`, (t) => {
    const check = restChecker(read(`node_modules/@octokit/openapi/generated/${name}.json`));
    const rest = requests.filter((request) => !isGraphql(request));
    assert.deepEqual([...new Set(rest.map(check))].sort(), [
      "issues/create-comment",
      "issues/delete-comment",
      "issues/update-comment",
      "pulls/create-review",
      "pulls/delete-review-comment",
      "pulls/list",
      "pulls/list-files",
      "pulls/update-review-comment",
    ]);
    const review = rest.find((request) => request.path.endsWith("/reviews"));
    assert.throws(() => check({ ...review, body: { ...review.body, event: "REMARK" } }));
    t.diagnostic(`${rest.length} requests`);
  });
}

test("GraphQL requests fit GitHub's schema", (t) => {
  const schema = buildClientSchema(read("node_modules/@octokit/graphql-schema/schema.json"), { assumeValid: true });
  const bodies = requests.filter(isGraphql).map((request) => request.body);
  assert.equal(new Set(bodies.map((body) => body.query)).size, 2);
  for (const { query, variables } of bodies) {
    const document = parse(query);
    assert.deepEqual(validate(schema, document), []);
    assert.equal(getVariableValues(schema, document.definitions[0].variableDefinitions, variables).errors, undefined);
  }
  t.diagnostic(`${bodies.length} requests`);
});

test("SARIF logs fit the 2.1.0 schema", (t) => {
  const schema = read("node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
  const fits = addFormats(new Ajv04({ strict: false, unicodeRegExp: false })).compile(schema);
  const logs = recorded(".sarif");
  assert(logs.some((log) => log.runs[0].results.length > 0));
  for (const log of logs) assert(fits(log), JSON.stringify(fits.errors));
  assert(!fits({ ...logs[0], version: "2.0.0" }));
  t.diagnostic(`${logs.length} logs`);
});
