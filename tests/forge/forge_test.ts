import { testIsolated } from "./isolated.ts";

testIsolated("from a ticket to an answered review, with the real tea and a real Gitea", "gitea_cases.ts");
testIsolated(
  "paging, rate limits and expired logins, with the real gh and glab and mock servers",
  "mock_cases.ts",
);
