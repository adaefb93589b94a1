openapi: 3.1.0
info:
  title: Lending Library
  version: 1.4.0
  license: {name: MIT, identifier: MIT}
  description: |
    Search a library's catalogue, lend its books and take them back.

    ## Paging

    Lists return at most `limit` items. Pass the `next` value of one page as `cursor` to get the
    following page. A page with no `next` is the last.

    ## Rate limits

    A key may make 600 requests a minute. Past that the API answers 429 with a `Retry-After` header.
servers:
  - url: https://api.library.example/v1
security:
  - libraryKey: []
tags:
  - name: Books
    description: The catalogue.
  - name: Loans
    description: Who has which book, and until when.
paths:
  /books:
    get:
      operationId: listBooks
      summary: List books
      tags: [Books]
      parameters:
        - name: author
          in: query
          description: Only books by this author.
          schema: {type: string}
        - name: formats
          in: query
          explode: false
          schema:
            type: array
            items: {$ref: '#/components/schemas/Format'}
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        200:
          description: A page of books.
          content:
            application/json:
              schema:
                type: object
                required: [books]
                properties:
                  books:
                    type: array
                    items: {$ref: '#/components/schemas/Book'}
                  next: {type: [string, 'null']}
    post:
      operationId: addBook
      summary: Add a book to the catalogue
      tags: [Books]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Book'}
      responses:
        201:
          description: The book, with its id.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Book'}
        409: {$ref: '#/components/responses/Conflict'}
  /books/{bookId}:
    parameters:
      - $ref: '#/components/parameters/BookId'
    get:
      operationId: getBook
      summary: Get a book
      tags: [Books]
      responses:
        200:
          description: The book.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Book'}
        404: {$ref: '#/components/responses/NotFound'}
    delete:
      operationId: withdrawBook
      summary: Remove a book from the catalogue
      tags: [Books]
      responses:
        204: {description: The book is withdrawn.}
        409: {$ref: '#/components/responses/Conflict'}
  /books/{bookId}/cover:
    put:
      operationId: uploadCover
      summary: Upload a cover image
      tags: [Books]
      servers:
        - url: https://uploads.library.example/v1
      parameters:
        - $ref: '#/components/parameters/BookId'
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [image, alt_text]
              properties:
                image: {type: string, format: binary}
                alt_text: {type: string, example: A lighthouse at dusk}
      responses:
        204: {description: The cover is replaced.}
  /loans:
    post:
      operationId: lendBook
      summary: Lend a book to a member
      description: Starts a loan. A member may hold five books at once.
      tags: [Loans]
      parameters:
        - name: Idempotency-Key
          in: header
          schema: {type: string, maxLength: 64}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [book_id, card_number]
              properties:
                book_id: {type: string, format: uuid}
                card_number: {type: string, pattern: '^[0-9]{8}$', example: '00412345'}
                days: {type: integer, minimum: 1, maximum: 28, default: 21}
      responses:
        201:
          description: The new loan.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Loan'}
        404: {$ref: '#/components/responses/NotFound'}
        409: {$ref: '#/components/responses/Conflict'}
  /loans/{loanId}/actions:
    post:
      operationId: changeLoan
      summary: Change a loan
      tags: [Loans]
      parameters:
        - {name: loanId, in: path, required: true, schema: {type: string, format: uuid}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - $ref: '#/components/schemas/Extension'
                - $ref: '#/components/schemas/Handback'
              discriminator: {propertyName: action}
      responses:
        200:
          description: The loan as it now stands.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Loan'}
webhooks:
  loan.overdue:
    post:
      operationId: loanOverdue
      summary: A loan has passed its due date
      tags: [Loans]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Loan'}
      responses:
        200: {description: Any other status makes the library send it again.}
components:
  securitySchemes:
    libraryKey: {type: apiKey, in: header, name: X-Library-Key}
  parameters:
    BookId: {name: bookId, in: path, required: true, schema: {type: string, format: uuid}}
    Limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 20}}
    Cursor: {name: cursor, in: query, description: The `next` of the page before., schema: {type: string}}
  responses:
    NotFound:
      description: No such thing
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Problem'}
    Conflict:
      description: It clashes with a loan or a book
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Problem'}
  schemas:
    Format:
      type: string
      enum: [hardback, paperback, audio]
    Book:
      type: object
      description: One copy of a title.
      required: [id, title, format]
      properties:
        id: {type: string, format: uuid, readOnly: true}
        title: {type: string, example: The Tide Tables}
        authors:
          type: array
          items: {type: string}
        format: {$ref: '#/components/schemas/Format'}
    Loan:
      type: object
      required: [id, book, due_on]
      properties:
        id: {type: string, format: uuid}
        book: {$ref: '#/components/schemas/Book'}
        due_on: {type: string, format: date}
        returned_at: {type: [string, 'null'], format: date-time}
    Extension:
      type: object
      required: [action, days]
      properties:
        action: {const: extend}
        days: {type: integer, minimum: 1, maximum: 14}
    Handback:
      type: object
      required: [action]
      properties:
        action: {const: hand_back}
        damaged: {type: boolean, default: false}
    Problem:
      type: object
      required: [code]
      properties:
        code: {type: string}
        message: {type: string}
