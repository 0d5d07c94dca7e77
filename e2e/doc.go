// Package e2e tests what is deployed: the expanded template, and the real binaries under the Lambda runtime
// emulator, against moto and the sandbox. The tests that need those tools have the build tag e2e; .ci/run runs them.
package e2e
