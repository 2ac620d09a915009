"""From tables to proved statements: the stage that PDFs, spreadsheets, CSV files and OCR share."""
