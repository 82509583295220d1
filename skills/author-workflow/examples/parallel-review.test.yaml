scenarios:
  - name: with nothing blocking, nobody is asked
    replies:
      reviews[security]/review: { outputs: { findings: [A token is logged] } }
      merge: { outputs: { blocking: [] } }
    expect:
      path: [reviews, merge]
      steps: { reviews/review: { visits: 3 } }
      prompts: { merge: A token is logged }
  - name: a fix is reviewed again
    replies:
      merge: { outputs: { blocking: [A token is logged] } }
      decide: [fix, leave]
    expect: { path: [reviews, merge, decide, fix, reviews, merge, decide] }
