openapi: 3.1.0
info:
  title: Acme Parcels
  version: 4.2.0
  description: Book parcels with Acme, and follow them to the door.
  license: {name: MIT, identifier: MIT}
servers:
  - url: https://api.parcels.example/v4
security:
  - token: []
paths:
  /parcels:
    post:
      operationId: bookParcel
      summary: Book a parcel
      tags: [Parcels]
      x-codeSamples:
        - lang: TypeScript
          source: 'const parcel = await acme.parcels.book({ to: "12 Quay Street, Leith", grams: 800 });'
        - lang: Python
          source: parcel = acme.parcels.book(to="12 Quay Street, Leith", grams=800)
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Parcel'}
      responses:
        '201':
          description: The parcel, with its tracking code.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Parcel'}
  /parcels/{code}:
    get:
      operationId: trackParcel
      summary: Track a parcel
      tags: [Parcels]
      x-codeSamples:
        - lang: TypeScript
          source: const parcel = await acme.parcels.track(code);
        - lang: Python
          source: parcel = acme.parcels.track(code)
      parameters:
        - {name: code, in: path, required: true, schema: {type: string}}
      responses:
        '200':
          description: Where it is now.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Parcel'}
        '404': {description: No parcel has that code.}
  /ops/reroute:
    post:
      operationId: rerouteDepot
      summary: Send a depot's parcels elsewhere
      x-internal: true
      responses:
        '202': {description: Rerouting has begun.}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  schemas:
    Parcel:
      type: object
      required: [to, grams]
      properties:
        code: {type: string, readOnly: true}
        state: {enum: [booked, moving, delivered], readOnly: true}
        to: {type: string, examples: ['12 Quay Street, Leith']}
        grams: {type: integer, minimum: 1, maximum: 30000, examples: [800]}
        margin_cents: {type: integer, readOnly: true, x-internal: true}
