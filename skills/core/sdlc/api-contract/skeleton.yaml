openapi: 3.1.0
info:
  title: "{{fill the feature's name}}"
  version: "1.0.0"
  description: "{{fill who serves this and who calls it}}"
security:
  - bearer: []
paths:
  /things/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { type: string } }
    get:
      operationId: "{{fill a verb and a noun, in camelCase}}"
      summary: "{{fill what it does, and for whom}}"
      responses:
        "200":
          description: "{{fill what comes back}}"
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Thing" }
              example: { id: "t_1" }
        "401": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
components:
  securitySchemes:
    bearer: { type: http, scheme: bearer }
  responses:
    Problem:
      description: "{{fill each error code and its cause}}"
      content:
        application/json:
          schema:
            type: object
            required: [code, message]
            properties:
              code: { type: string }
              message: { type: string }
  schemas:
    Thing:
      type: object
      required: [id]
      properties:
        id: { type: string, maxLength: 64 }
